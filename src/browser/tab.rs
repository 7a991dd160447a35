//! One page: scripts, keys and clicks.

use super::connection::{CALL_PATIENCE, Connection};
use super::poll;
use crate::{game::Direction, text::printable};
use anyhow::{Context, Result, anyhow, bail, ensure};
use chromiumoxide::cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchKeyEventType};
use chromiumoxide::cdp::browser_protocol::page::{
    EventJavascriptDialogOpening, HandleJavaScriptDialogParams,
};
use chromiumoxide::cdp::browser_protocol::target::TargetId;
use chromiumoxide::cdp::js_protocol::runtime::EvaluateParams;
use chromiumoxide::{Page, error::CdpError, layout::Point};
use futures::StreamExt;
use serde_json::Value;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{rc::Rc, sync::Arc, time::Duration};

const LOAD_PATIENCE: Duration = Duration::from_secs(6);
const LONGEST_ANSWER: usize = 100_000;

/// What a script gave, or why it gave nothing: it threw, or the page is between two loads.
pub type Answer = Result<Value, String>;

#[derive(Clone)]
pub struct Tab {
    connection: Rc<Connection>,
    page: Page,
    dialogs: Arc<AtomicU64>,
    pub patience: Duration,
}

impl Tab {
    pub fn attach(connection: &Rc<Connection>, target: &TargetId) -> Result<Self> {
        // The handler learns of a tab a moment after the browser lists it.
        let find = || {
            Ok(connection
                .try_call(CALL_PATIENCE, connection.browser.get_page(target.clone()))?
                .and_then(Result::ok))
        };
        let page = poll(Duration::from_secs(3), find)?.context("cannot reach the browser's tab")?;
        Ok(Self {
            connection: connection.clone(),
            page,
            dialogs: Arc::default(),
            patience: CALL_PATIENCE,
        })
    }

    /// From now on, an `alert()` is closed as it opens: it would block every other call.
    pub fn close_dialogs(&self) -> Result<()> {
        let mut openings = self
            .connection
            .call(self.page.event_listener::<EventJavascriptDialogOpening>())?;
        let (page, dialogs) = (self.page.clone(), self.dialogs.clone());
        self.connection.runtime.spawn(async move {
            while openings.next().await.is_some() {
                dialogs.fetch_add(1, Relaxed);
                _ = page.execute(HandleJavaScriptDialogParams::new(true)).await;
            }
        });
        Ok(())
    }

    pub fn dialogs_seen(&self) -> u64 {
        self.dialogs.load(Relaxed)
    }

    pub fn visit(&self, url: &str) -> Result<()> {
        let outcome = self
            .connection
            .try_call(LOAD_PATIENCE, self.page.goto(url))?;
        if let Some(Err(error)) = &outcome {
            bail!("cannot load {url}: {}", printable(&error.to_string()));
        }
        // A page whose adverts never finish loading can still be played.
        let hasty = Self {
            patience: if outcome.is_some() {
                self.patience
            } else {
                Duration::from_secs(1)
            },
            ..self.clone()
        };
        let status = hasty.run("", "location.href === 'about:blank' ? null : performance.getEntriesByType('navigation')[0]?.responseStatus ?? 0");
        let status = status.ok().and_then(|status| status.ok()?.as_u64());
        ensure!(
            outcome.is_some() || status.is_some(),
            "cannot load {url}: no answer within {} s",
            LOAD_PATIENCE.as_secs()
        );
        status
            .filter(|&status| status >= 400)
            .map_or(Ok(()), |status| {
                Err(anyhow!("cannot load {url}: HTTP status {status}"))
            })
    }

    /// Evaluates `expression` in the scope of `module`, one of our script files.
    pub fn run(&self, module: &str, expression: &str) -> Result<Answer> {
        let module = module.replace("export ", "");
        let script = format!(
            "(async () => {{\n{module}\nreturn JSON.stringify(await (\n{expression}\n) ?? null)?.slice(0, {LONGEST_ANSWER}); }})()"
        );
        let call = EvaluateParams {
            await_promise: Some(true),
            return_by_value: Some(true),
            ..EvaluateParams::new(script)
        };
        let reply = match self
            .connection
            .try_call(self.patience, self.page.execute(call))?
        {
            Some(Err(CdpError::Chrome(error)))
                if ["context", "navigated"]
                    .iter()
                    .any(|word| error.message.contains(word)) =>
            {
                return Ok(Err("the page is loading".into()));
            }
            outcome => self.connection.explain(outcome)?.result,
        };
        if let Some(thrown) = reply.exception_details {
            let description = thrown
                .exception
                .and_then(|exception| exception.description)
                .unwrap_or(thrown.text);
            return Ok(Err(printable(
                &description
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .chars()
                    .take(200)
                    .collect::<String>(),
            )));
        }
        let json = reply
            .result
            .value
            .as_ref()
            .and_then(Value::as_str)
            .unwrap_or("null");
        serde_json::from_str(json)
            .map(Ok)
            .map_err(|_| anyhow!("the page's answer is too large, or is not plain data"))
    }

    /// Pages differ in whether they listen to down or up, and read `key`, `code` or `which`.
    pub fn press(&self, direction: Direction) -> Result<()> {
        let (name, number) = [
            ("ArrowUp", 38),
            ("ArrowRight", 39),
            ("ArrowDown", 40),
            ("ArrowLeft", 37),
        ][direction as usize];
        let send = |kind| {
            let event = DispatchKeyEventParams::new(kind);
            self.page.execute(DispatchKeyEventParams {
                key: Some(name.into()),
                code: Some(name.into()),
                windows_virtual_key_code: Some(number),
                ..event
            })
        };
        self.connection
            .call(async {
                send(DispatchKeyEventType::KeyDown)
                    .await
                    .and(send(DispatchKeyEventType::KeyUp).await)
            })
            .map(drop)
    }

    pub fn click(&self, x: f64, y: f64) -> Result<()> {
        self.connection
            .call(self.page.click(Point::new(x, y)))
            .map(drop)
    }

    /// A tab in the background draws no frames.
    pub fn bring_to_front(&self) -> Result<()> {
        self.connection.call(self.page.bring_to_front()).map(drop)
    }
}
