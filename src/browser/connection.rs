//! The link to a browser. Every call has our own timeout: chromiumoxide's is fixed at 30 s, and a
//! frozen browser can outlast even that.

use crate::{interrupt, text::printable};
use anyhow::{Result, anyhow, bail};
use chromiumoxide::cdp::browser_protocol::target::{GetTargetsParams, TargetInfo};
use chromiumoxide::error::CdpError;
use chromiumoxide::{Browser, handler::HandlerConfig};
use futures::StreamExt;
use std::time::{Duration, Instant};
use tokio::{runtime::Runtime, task::JoinHandle};

pub const CALL_PATIENCE: Duration = Duration::from_secs(6);

pub struct Connection {
    pub browser: Browser,
    handler: JoinHandle<()>,
    pub runtime: Runtime,
}

/// `None` if `patience` runs out.
fn wait<T>(
    runtime: &Runtime,
    patience: Duration,
    call: impl Future<Output = T>,
) -> Result<Option<T>> {
    let (start, mut call) = (Instant::now(), std::pin::pin!(call));
    while start.elapsed() < patience {
        if let Ok(answer) = runtime
            .block_on(async { tokio::time::timeout(Duration::from_millis(50), &mut call).await })
        {
            return Ok(Some(answer));
        }
        interrupt::check()?;
    }
    Ok(None)
}

impl Connection {
    /// Dropping the connection leaves the browser running.
    pub fn open(address: &str) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        let config = HandlerConfig {
            ignore_https_errors: false,
            viewport: None,
            ..HandlerConfig::default()
        };
        let Some(connected) = wait(
            &runtime,
            CALL_PATIENCE,
            Browser::connect_with_config(address, config),
        )?
        else {
            bail!("it does not answer")
        };
        let (browser, mut events) = connected.map_err(|_| anyhow!("no browser listens there"))?;
        // Once the browser is gone the stream gives errors for ever. Dropping it makes calls fail at once.
        let handler = runtime.spawn(async move {
            while !matches!(events.next().await, None | Some(Err(CdpError::Ws(_)))) {}
        });
        Ok(Self {
            browser,
            handler,
            runtime,
        })
    }

    pub fn is_open(&self) -> bool {
        !self.handler.is_finished()
    }

    /// The call's own outcome, or `None` if it takes too long.
    pub fn try_call<T>(
        &self,
        patience: Duration,
        call: impl Future<Output = T>,
    ) -> Result<Option<T>> {
        wait(&self.runtime, patience, call)
    }

    pub fn call<T>(&self, call: impl Future<Output = Result<T, CdpError>>) -> Result<T> {
        self.explain(self.try_call(CALL_PATIENCE, call)?)
    }

    /// Words a failed call for the user.
    pub fn explain<T>(&self, outcome: Option<Result<T, CdpError>>) -> Result<T> {
        match outcome {
            Some(Ok(answer)) => Ok(answer),
            None => bail!(
                "the page does not answer: its tab has crashed or was closed, or the browser is frozen"
            ),
            Some(Err(CdpError::Chrome(error))) if error.message.contains("crashed") => {
                bail!("the tab has crashed")
            }
            Some(Err(CdpError::Chrome(error))) if !error.message.contains("Session") => {
                bail!("the browser reports: {}", printable(&error.message))
            }
            Some(Err(_)) => {
                let answers = matches!(
                    self.try_call(Duration::from_secs(1), self.browser.version())?,
                    Some(Ok(_))
                );
                bail!(if answers {
                    "the tab was closed"
                } else {
                    "the browser was closed or has died"
                })
            }
        }
    }

    pub fn tabs(&self) -> Result<Vec<TargetInfo>> {
        let targets = self
            .call(self.browser.execute(GetTargetsParams::default()))?
            .result
            .target_infos;
        Ok(targets
            .into_iter()
            .filter(|target| target.r#type == "page")
            .collect())
    }
}
