//! One page: scripts, keys and clicks.

use super::connection::{CALL_TIMEOUT, Connection, Event, Failure, text};
use super::dialogs::Dialogs;
use super::frames::{Frame, Frames};
use super::poll;
use anyhow::{Context, Result, bail};
use augur::{Cancel, Direction, text::printable};
use chromiumoxide::cdp::browser_protocol::{input, page, target};
use chromiumoxide::cdp::js_protocol::runtime;
use chromiumoxide::types::Method;
use serde::Serialize;
use serde_json::Value;
use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::time::{Duration, Instant};
use url::Url;

/// The timeout for a tab or a frame that may have nothing to do with the game.
pub const SHORT_TIMEOUT: Duration = Duration::from_millis(1500);
const LOAD_TIMEOUT: Duration = Duration::from_secs(6);
const LONGEST_ANSWER: usize = 100_000;

/// What a script gave.
pub struct Answer {
    pub value: Value,
    /// Why the value is null, if the script threw or the page is between two loads.
    pub failure: Option<String>,
}

impl Answer {
    fn failed(why: &str) -> Self {
        let first_line = why.lines().next().unwrap_or_default();
        Self {
            value: Value::Null,
            failure: Some(printable(&format!("{first_line:.200}"))),
        }
    }
}

/// Clones are handles on the same tab, each with a timeout of its own.
#[derive(Clone)]
pub struct Tab {
    connection: Rc<Connection>,
    session: Rc<str>,
    frames: Rc<RefCell<Frames>>,
    dialogs: Rc<RefCell<Dialogs>>,
    timeout: Duration,
}

impl Tab {
    pub fn attach(connection: &Rc<Connection>, tab_id: &str) -> Result<Self> {
        let reply = connection.call(target::AttachToTargetParams {
            flatten: Some(true),
            ..target::AttachToTargetParams::new(tab_id.to_string())
        })?;
        let session = text(&reply["sessionId"]);
        let tab = Self {
            connection: connection.clone(),
            session: session.into(),
            frames: Rc::new(RefCell::new(Frames::new(tab_id, session))),
            dialogs: Rc::default(),
            timeout: CALL_TIMEOUT,
        };
        tab.watch_frames(session)?;
        Ok(tab)
    }

    pub fn detach(self) -> Result<()> {
        let session_id = Some(self.session.to_string().into());
        let command = target::DetachFromTargetParams { session_id };
        self.connection.send(None, command)?;
        Ok(())
    }

    pub fn with_timeout(&self, timeout: Duration) -> Self {
        Self {
            timeout,
            ..self.clone()
        }
    }

    pub fn cancel(&self) -> &Cancel {
        &self.connection.cancel
    }

    pub fn frames(&self) -> Vec<Frame> {
        self.frames.borrow().all()
    }

    pub fn dialogs(&self) -> RefMut<'_, Dialogs> {
        self.dialogs.borrow_mut()
    }

    /// From now on, dialogs are closed as they open.
    pub fn watch_dialogs(&self) -> Result<()> {
        self.send(page::EnableParams::default())
    }

    fn watch_frames(&self, session: &str) -> Result<()> {
        let attach_frames = target::SetAutoAttachParams {
            flatten: Some(true),
            ..target::SetAutoAttachParams::new(true, false)
        };
        self.connection.send(Some(session), attach_frames)?;
        let report_contexts = runtime::EnableParams::default();
        self.connection.send(Some(session), report_contexts)?;
        Ok(())
    }

    /// Does not wait for the reply.
    fn send(&self, command: impl Method + Serialize) -> Result<()> {
        self.connection.send(Some(&self.session), command)?;
        Ok(())
    }

    fn call(&self, command: impl Method + Serialize) -> Result<Value> {
        self.call_in(&self.session, command)
    }

    fn call_in(&self, session: &str, command: impl Method + Serialize) -> Result<Value> {
        let call = self.connection.send(Some(session), command)?;
        let mut on_event = |event| self.on_event(&event, session);
        self.connection.wait(call, self.timeout, &mut on_event)
    }

    /// Fails if the event means that the `awaited` session will never reply.
    fn on_event(&self, event: &Event, awaited: &str) -> Result<()> {
        let new_session = self.frames.borrow_mut().note(event);
        if let Some(session) = new_session {
            self.watch_frames(&session)?;
        }
        let params = &event.params;
        match event.method.as_str() {
            "Page.javascriptDialogOpening" => {
                let kind = text(&params["type"]);
                let accept = self.dialogs().answer(kind, text(&params["message"]));
                self.send(page::HandleJavaScriptDialogParams::new(accept))
            }
            "Target.detachedFromTarget" if params["sessionId"] == awaited => {
                bail!(Failure::TabClosed)
            }
            "Inspector.targetCrashed" if event.session.as_deref() == Some(awaited) => {
                bail!(Failure::TabCrashed)
            }
            _ => Ok(()),
        }
    }

    /// Returns once the new page has begun to arrive.
    pub fn navigate(&self, url: &Url) -> Result<()> {
        let reply = self.call(page::NavigateParams::new(url.as_str()))?;
        match reply["errorText"].as_str() {
            Some(why) => bail!(printable(why)),
            None => Ok(()),
        }
    }

    /// Loads a page. One whose adverts never finish loading can still be played.
    pub fn visit(&self, url: &Url) -> Result<()> {
        let start = Instant::now();
        if let Err(error) = self.with_timeout(LOAD_TIMEOUT).navigate(url) {
            if Failure::Silent.is_cause_of(&error) {
                bail!("no answer within {} s", LOAD_TIMEOUT.as_secs());
            }
            return Err(error);
        }
        let timeout_left = LOAD_TIMEOUT.saturating_sub(start.elapsed());
        poll(self.cancel(), timeout_left, || {
            let state = self.run(&Frame::Top, "", "document.readyState")?.value;
            Ok((state == "complete").then_some(()))
        })?;
        let status = "performance.getEntriesByType('navigation')[0]?.responseStatus";
        match self.run(&Frame::Top, "", status)?.value.as_u64() {
            Some(status @ 400..) => bail!("HTTP status {status}"),
            _ => Ok(()),
        }
    }

    /// Evaluates `expression` in the scope of `script`, and gives its value as plain data.
    pub fn run(&self, frame: &Frame, script: &str, expression: &str) -> Result<Answer> {
        let source = format!(
            "(async () => {{\n{script}\nreturn JSON.stringify(await (\n{expression}\n) ?? null)?.slice(0, {LONGEST_ANSWER}); }})()"
        );
        let Some(reply) = self.evaluate(frame, source)? else {
            return Ok(Answer::failed("the page is loading"));
        };
        if let Some(thrown) = reply.get("exceptionDetails") {
            let description = thrown["exception"].get("description");
            let description = description.unwrap_or(&thrown["text"]);
            return Ok(Answer::failed(text(description)));
        }
        let json = reply["result"]["value"].as_str().unwrap_or("null");
        let value = serde_json::from_str(json)
            .ok()
            .context("the page's answer is too large, or is not plain data")?;
        Ok(Answer {
            value,
            failure: None,
        })
    }

    /// `None` if the frame is between two loads, or is gone.
    fn evaluate(&self, frame: &Frame, source: String) -> Result<Option<Value>> {
        let mut command = runtime::EvaluateParams {
            await_promise: Some(true),
            return_by_value: Some(true),
            ..runtime::EvaluateParams::new(source)
        };
        let mut session = self.session.to_string();
        if let Frame::Child(id) = frame {
            let context = self.frames.borrow().context_of(id);
            let Some(context) = context else {
                // News of its next context comes only while we wait for something.
                self.call(runtime::EvaluateParams::new("0"))?;
                return Ok(None);
            };
            session = context.session;
            command.unique_context_id = Some(context.id);
        }
        let error = match self.call_in(&session, command) {
            Ok(reply) => return Ok(Some(reply)),
            Err(error) => error,
        };
        match error.downcast_ref() {
            Some(Failure::Refused(why)) if why.contains("context") => Ok(None),
            Some(Failure::Refused(why)) if why.contains("navigated") => Ok(None),
            Some(Failure::Refused(_) | Failure::TabClosed) if *frame != Frame::Top => Ok(None),
            _ => Err(error),
        }
    }

    /// Presses a key in the frame that has the focus. Pages differ in whether they listen to down
    /// or up, and read `key`, `code` or `which`.
    pub fn press(&self, direction: Direction) -> Result<()> {
        let (name, number) = match direction {
            Direction::Left => ("ArrowLeft", 37),
            Direction::Up => ("ArrowUp", 38),
            Direction::Right => ("ArrowRight", 39),
            Direction::Down => ("ArrowDown", 40),
        };
        let event = |kind| input::DispatchKeyEventParams {
            key: Some(name.into()),
            code: Some(name.into()),
            windows_virtual_key_code: Some(number),
            ..input::DispatchKeyEventParams::new(kind)
        };
        self.send(event(input::DispatchKeyEventType::KeyDown))?;
        self.call(event(input::DispatchKeyEventType::KeyUp))?;
        Ok(())
    }

    /// Clicks at a point of the top frame.
    pub fn click(&self, [x, y]: [f64; 2]) -> Result<()> {
        use input::DispatchMouseEventType::{MouseMoved, MousePressed, MouseReleased};
        self.call(input::DispatchMouseEventParams::new(MouseMoved, x, y))?;
        for kind in [MousePressed, MouseReleased] {
            self.call(input::DispatchMouseEventParams {
                button: Some(input::MouseButton::Left),
                click_count: Some(1),
                ..input::DispatchMouseEventParams::new(kind, x, y)
            })?;
        }
        Ok(())
    }

    /// A tab in the background is not drawn, and so its animations stand still.
    pub fn bring_to_front(&self) -> Result<()> {
        self.call(page::BringToFrontParams::default())?;
        Ok(())
    }
}
