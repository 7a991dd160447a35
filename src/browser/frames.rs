//! The frames of a tab, kept up to date from the browser's events.
//!
//! A frame of another site runs in a process of its own, and is reached by a session of its own.
//! Scripts run in a frame's *context*, which is replaced each time that the frame loads.

use super::connection::{Event, text};

#[derive(Clone, Debug, PartialEq)]
pub enum Frame {
    Top,
    /// By the browser's id, which outlasts a reload of the frame.
    Child(String),
}

#[derive(Clone)]
pub struct Context {
    frame_id: String,
    pub session: String,
    pub id: String,
}

pub struct Frames {
    top_id: String,
    sessions: Vec<String>,
    contexts: Vec<Context>,
}

impl Frames {
    /// A tab's top frame has the tab's id.
    pub fn new(tab_id: &str, session: &str) -> Self {
        Self {
            top_id: tab_id.into(),
            sessions: vec![session.into()],
            contexts: Vec::new(),
        }
    }

    /// The top frame first.
    pub fn all(&self) -> Vec<Frame> {
        let children = self.contexts.iter();
        let children = children.map(|context| Frame::Child(context.frame_id.clone()));
        std::iter::once(Frame::Top).chain(children).collect()
    }

    pub fn context_of(&self, frame_id: &str) -> Option<Context> {
        let mut contexts = self.contexts.iter();
        contexts.find(|known| known.frame_id == frame_id).cloned()
    }

    /// Takes note of an event. Gives the session of a new frame of another site, if that is the news.
    pub fn note(&mut self, event: &Event) -> Option<String> {
        let session = event.session.as_ref()?;
        if !self.sessions.contains(session) {
            return None;
        }
        let params = &event.params;
        match event.method.as_str() {
            "Target.attachedToTarget" if params["targetInfo"]["type"] == "iframe" => {
                let new = text(&params["sessionId"]).to_string();
                self.sessions.push(new.clone());
                return Some(new);
            }
            "Target.detachedFromTarget" => {
                let gone = text(&params["sessionId"]);
                self.sessions.retain(|known| known != gone);
                self.contexts.retain(|known| known.session != gone);
            }
            "Runtime.executionContextCreated" => {
                let about = &params["context"]["auxData"];
                let frame_id = text(&about["frameId"]);
                // The other contexts belong to browser extensions.
                if about["isDefault"] == true && frame_id != self.top_id {
                    self.contexts.retain(|known| known.frame_id != frame_id);
                    self.contexts.push(Context {
                        frame_id: frame_id.into(),
                        session: session.clone(),
                        id: text(&params["context"]["uniqueId"]).into(),
                    });
                }
            }
            "Runtime.executionContextDestroyed" => {
                let gone = text(&params["executionContextUniqueId"]);
                self.contexts.retain(|known| known.id != gone);
            }
            "Runtime.executionContextsCleared" => {
                self.contexts.retain(|known| known.session != *session);
            }
            _ => {}
        }
        None
    }
}
