//! The link to a browser: calls, replies and events of the DevTools protocol.
//!
//! It uses chromiumoxide's socket and typed commands, and not its `Browser` and `Page`. Those cannot
//! reach a frame of another site, attach to every tab of the user's, have a fixed timeout, and
//! compile a parser for every event of the protocol.

use super::Cancelled;
use anyhow::{Context, Result, bail, ensure};
use augur::{Cancel, text::printable};
use chromiumoxide::cdp::browser_protocol::{browser::GetVersionParams, target::GetTargetsParams};
use chromiumoxide::error::CdpError;
use chromiumoxide::types::{CallId, EventMessage, Message, Method, MethodId};
use futures::StreamExt;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::cell::RefCell;
use std::time::{Duration, Instant};
use tokio::runtime::Runtime;
use url::Url;

pub const CALL_TIMEOUT: Duration = Duration::from_secs(6);
/// How often a wait looks at the cancel token.
const CANCEL_INTERVAL: Duration = Duration::from_millis(50);
/// A browser that asks nobody has answered by then.
const HANDSHAKE_TIME: Duration = Duration::from_millis(500);
/// For a person to find the browser's dialog.
const APPROVAL_TIMEOUT: Duration = Duration::from_secs(120);

/// Why there is no link to a browser.
#[derive(Debug, thiserror::Error)]
pub enum NotConnected {
    #[error("no browser listens there")]
    NoBrowser,
    #[error("it does not answer")]
    Silent,
    #[error("the connection was not allowed within {} s", APPROVAL_TIMEOUT.as_secs())]
    Unanswered,
    #[error("the browser refused the connection")]
    Denied,
}

/// Why a call got no result.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error(
        "the page does not answer: its tab has crashed or was closed, or the browser is frozen"
    )]
    Silent,
    /// With the browser's own words.
    #[error("the browser reports: {}", printable(.0))]
    Refused(String),
    #[error("the tab has crashed")]
    TabCrashed,
    #[error("the tab was closed")]
    TabClosed,
    #[error("the browser was closed or has died")]
    BrowserGone,
}

impl Failure {
    pub fn is_cause_of(&self, error: &anyhow::Error) -> bool {
        error.downcast_ref() == Some(self)
    }

    fn from_message(message: String) -> Self {
        if message.contains("crashed") {
            Self::TabCrashed
        } else if message.contains("Session") {
            Self::TabClosed
        } else {
            Self::Refused(message)
        }
    }
}

/// Something that the browser tells us unasked.
#[derive(Debug, Deserialize)]
pub struct Event {
    pub method: String,
    /// The protocol's session, which is our link to one tab or to one frame of another site.
    #[serde(rename = "sessionId")]
    pub session: Option<String>,
    #[serde(default)]
    pub params: Value,
}

impl Method for Event {
    fn identifier(&self) -> MethodId {
        self.method.clone().into()
    }
}

impl EventMessage for Event {
    fn session_id(&self) -> Option<&str> {
        self.session.as_deref()
    }
}

/// A tab, as the browser lists it.
#[derive(Deserialize)]
pub struct TabInfo {
    #[serde(rename = "targetId")]
    pub id: String,
    #[serde(rename = "type")]
    kind: String,
    pub title: String,
    pub url: String,
}

/// Dropping it leaves the browser running. Nothing runs in the background: messages are sent and
/// received only while `wait` runs.
pub struct Connection {
    socket: RefCell<chromiumoxide::Connection<Event>>,
    runtime: Runtime,
    pub cancel: Cancel,
}

impl Connection {
    /// `address` is a browser's WebSocket, or its HTTP port. With `on_approval`, the browser may ask
    /// its user first, and that is called if it seems to.
    pub fn open(address: &Url, cancel: &Cancel, on_approval: Option<&dyn Fn()>) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let after = |time| Instant::now() + time;
        let endpoint = block_on(&runtime, cancel, after(CALL_TIMEOUT), endpoint(address))?
            .context(NotConnected::Silent)?
            .or(Err(NotConnected::NoBrowser))?;

        let mut handshake = Box::pin(chromiumoxide::Connection::connect(endpoint.socket));
        let mut wait = |time| block_on(&runtime, cancel, after(time), &mut handshake);
        let answer = match (wait(HANDSHAKE_TIME)?, on_approval) {
            (Some(answer), _) => answer,
            (None, Some(on_approval)) if endpoint.may_ask_user => {
                on_approval();
                wait(APPROVAL_TIMEOUT)?.context(NotConnected::Unanswered)?
            }
            (None, _) => wait(CALL_TIMEOUT)?.context(NotConnected::Silent)?,
        };
        let socket = answer.map_err(|error| {
            // chromiumoxide does not export the type that holds the status.
            if error.to_string().contains("403 Forbidden") {
                NotConnected::Denied
            } else {
                NotConnected::NoBrowser
            }
        })?;
        Ok(Self {
            socket: RefCell::new(socket),
            runtime,
            cancel: cancel.clone(),
        })
    }

    /// Queues a command for a session, or for the browser itself.
    pub fn send(&self, session: Option<&str>, command: impl Method + Serialize) -> Result<CallId> {
        let session = session.map(|session| session.to_string().into());
        let method = command.identifier();
        let params = serde_json::to_value(command)?;
        let mut socket = self.socket.borrow_mut();
        Ok(socket.submit_command(method, session, params)?)
    }

    /// The result of a call. Events that come first go to `on_event`; other replies are dropped.
    pub fn wait(
        &self,
        call: CallId,
        timeout: Duration,
        on_event: &mut dyn FnMut(Event) -> Result<()>,
    ) -> Result<Value> {
        let deadline = Instant::now() + timeout;
        loop {
            match self.receive(deadline)? {
                Message::Response(reply) if reply.id == call => {
                    if let Some(error) = reply.error {
                        bail!(Failure::from_message(error.message));
                    }
                    return Ok(reply.result.unwrap_or_default());
                }
                Message::Response(_) => {}
                Message::Event(event) => on_event(event)?,
            }
            // A page that never stops talking must not keep us here.
            ensure!(Instant::now() < deadline + timeout, Failure::Silent);
        }
    }

    fn receive(&self, deadline: Instant) -> Result<Message<Event>> {
        let mut socket = self.socket.borrow_mut();
        loop {
            let next = block_on(&self.runtime, &self.cancel, deadline, socket.next())?;
            match next.context(Failure::Silent)? {
                Some(Ok(message)) => return Ok(message),
                Some(Err(CdpError::InvalidMessage(..))) => {}
                Some(Err(_)) | None => bail!(Failure::BrowserGone),
            }
        }
    }

    /// A call to the browser itself. It drops events, so it is not for use beside a `Tab`.
    pub fn call(&self, command: impl Method + Serialize) -> Result<Value> {
        self.wait(self.send(None, command)?, CALL_TIMEOUT, &mut |_| Ok(()))
    }

    pub fn tabs(&self) -> Result<Vec<TabInfo>> {
        let reply = self.call(GetTargetsParams::default())?;
        let mut targets = Vec::<TabInfo>::deserialize(&reply["targetInfos"])?;
        targets.retain(|target| target.kind == "page");
        Ok(targets)
    }

    pub fn is_headless(&self) -> Result<bool> {
        let version = self.call(GetVersionParams::default())?;
        Ok(text(&version["userAgent"]).contains("Headless"))
    }
}

/// A string of a reply or an event, or an empty one.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

struct Endpoint {
    /// The address of the browser's WebSocket.
    socket: String,
    may_ask_user: bool,
}

async fn endpoint(address: &Url) -> Result<Endpoint> {
    let mut socket = address.to_string();
    let mut may_ask_user = true;
    if address.scheme().starts_with("http") {
        // A proxy would look for the browser on its own machine.
        let client = reqwest::Client::builder().no_proxy().build()?;
        let reply = client.get(address.clone()).send().await?;
        // Debugging that is turned on at chrome://inspect serves nothing but this WebSocket. It asks
        // the user about each connection, and so needs no secret in the path (Chromium's
        // `devtools_http_handler.cc`).
        may_ask_user = reply.status() == reqwest::StatusCode::NOT_FOUND;
        socket = if may_ask_user {
            let path = address.join("../devtools/browser")?;
            path.as_str().replacen("http", "ws", 1)
        } else {
            let version: Value = serde_json::from_slice(&reply.bytes().await?)?;
            text(&version["webSocketDebuggerUrl"]).into()
        };
    }
    Ok(Endpoint {
        socket,
        may_ask_user,
    })
}

/// `None` if the deadline passes first.
fn block_on<T>(
    runtime: &Runtime,
    cancel: &Cancel,
    deadline: Instant,
    work: impl Future<Output = T>,
) -> Result<Option<T>> {
    let mut work = std::pin::pin!(work);
    loop {
        let is_last = Instant::now() >= deadline;
        if let Ok(done) =
            runtime.block_on(async { tokio::time::timeout(CANCEL_INTERVAL, &mut work).await })
        {
            return Ok(Some(done));
        }
        ensure!(!cancel.is_cancelled(), Cancelled);
        if is_last {
            return Ok(None);
        }
    }
}
