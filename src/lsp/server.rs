//! The life of a session: starting, keeping up with the editor's documents, and stopping.

use super::checks::Checks;
use super::diagnostics::Publisher;
use super::requests::{self, parse};
use super::transport::{self, Incoming};
use super::workspace::Workspace;
use super::{Answer, Ending, Event, refusal};
use gen_lsp_types as lsp;
use gen_lsp_types::{LspNotificationMethod as Notice, LspRequestMethod as Method};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::SyncSender;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
    /// Nothing more is read, but what was asked for is still sent.
    Ending(Ending),
}

pub struct Server<'a> {
    output: &'a mut dyn Write,
    phase: Phase,
    can_watch_files: bool,
    workspace: Workspace,
    checks: Checks,
    publisher: Publisher,
    /// Requests that are answered when the checks in progress are done.
    waiting: Vec<Request>,
}

impl<'a> Server<'a> {
    pub fn new(output: &'a mut dyn Write, events: &SyncSender<Event>) -> io::Result<Self> {
        Ok(Self {
            output,
            phase: Phase::Starting,
            can_watch_files: false,
            workspace: Workspace::default(),
            checks: Checks::new(events)?,
            publisher: Publisher::default(),
            waiting: Vec::new(),
        })
    }

    /// Gives how the session ended, once it has.
    pub fn handle(&mut self, event: Event) -> io::Result<Option<Ending>> {
        match event {
            Event::Finished(finished) => {
                let uri = finished.uri.clone();
                self.checks.finish(&mut self.workspace, *finished);
                self.publisher.take_in(&self.workspace, &self.checks, &uri);
                self.publish()?;
            }
            _ if matches!(self.phase, Phase::Ending(_)) => {}
            Event::InputEnded => self.phase = Phase::Ending(Ending::Orderly),
            Event::Received(Incoming::Malformed { id, error }) => {
                transport::write_error(self.output, id, error)?;
            }
            Event::Received(Incoming::Message(message)) => match message {
                Message::Request(request) => self.request(request)?,
                Message::Notification(notification) => self.notification(notification)?,
                Message::Response(_) => {}
            },
        }
        self.checks.start_next(&self.workspace);
        if !self.checks.is_idle() {
            return Ok(None);
        }
        self.answer_waiting()?;
        match self.phase {
            Phase::Ending(ending) => Ok(Some(ending)),
            _ => Ok(None),
        }
    }

    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.output)
    }

    fn notify(&mut self, method: Notice, params: impl Serialize) -> io::Result<()> {
        self.send(Notification::new(method.as_str().into(), params))
    }

    fn publish(&mut self) -> io::Result<()> {
        for update in self.publisher.updates(&self.workspace, &self.checks) {
            self.notify(Notice::TextDocumentPublishDiagnostics, update)?;
        }
        Ok(())
    }

    fn request(&mut self, request: Request) -> io::Result<()> {
        let invalid = |message| Err(refusal(ErrorCode::InvalidRequest, message));
        let method = Method::from(request.method.as_str());
        let answer = match (self.phase, &method) {
            (Phase::Starting, Method::Initialize) => self.initialize(&request.params),
            (Phase::Starting, _) => Err(refusal(
                ErrorCode::ServerNotInitialized,
                "`initialize` comes first",
            )),
            (Phase::Serving, Method::Initialize) => invalid("the server is initialized already"),
            (Phase::Serving, _) => {
                if method == Method::Shutdown {
                    self.phase = Phase::ShutDown;
                }
                if requests::wants_check(&request.method) {
                    self.waiting.push(request);
                    return Ok(());
                }
                return self.answer(request);
            }
            _ => invalid("the server is shut down"),
        };
        self.respond(request.id, answer)
    }

    fn answer(&mut self, request: Request) -> io::Result<()> {
        let Request { id, method, params } = request;
        let work = || requests::answer(&mut self.workspace, &self.checks, &method, params);
        let answer = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            Err(refusal(
                ErrorCode::InternalError,
                "a fault in augur; its stderr says where",
            ))
        });
        self.respond(id, answer)
    }

    fn answer_waiting(&mut self) -> io::Result<()> {
        for request in std::mem::take(&mut self.waiting) {
            self.answer(request)?;
        }
        Ok(())
    }

    fn respond(&mut self, id: RequestId, response_result: Answer<Value>) -> io::Result<()> {
        self.send(Response {
            id,
            response_result,
        })
    }

    /// Reads only the three fields that matter, so that a client of any version is served.
    fn initialize(&mut self, params: &Value) -> Answer<Value> {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let mut uris: Vec<&str> = folders
            .filter_map(|folder| folder["uri"].as_str())
            .collect();
        if uris.is_empty() {
            uris.extend(params["rootUri"].as_str());
        }
        for uri in uris {
            self.workspace.add_folder(&uri.into());
        }
        let watching = &params["capabilities"]["workspace"]["didChangeWatchedFiles"];
        self.can_watch_files = watching["dynamicRegistration"] == true;
        self.phase = Phase::Serving;
        Ok(json!({
            "capabilities": requests::capabilities(),
            "serverInfo": {"name": "augur", "version": env!("CARGO_PKG_VERSION")},
        }))
    }

    fn notification(&mut self, notification: Notification) -> io::Result<()> {
        let method = Notice::from(notification.method.as_str());
        match (self.phase, &method) {
            (Phase::ShutDown, Notice::Exit) => self.phase = Phase::Ending(Ending::Orderly),
            (_, Notice::Exit) => self.phase = Phase::Ending(Ending::ExitWithoutShutdown),
            (Phase::Serving, Notice::Initialized) if self.can_watch_files => self.watch_files()?,
            (Phase::Serving, _) => {
                if matches!(
                    method,
                    Notice::TextDocumentDidChange | Notice::TextDocumentDidClose
                ) {
                    // Their positions are in the text as it is now.
                    self.answer_waiting()?;
                }
                // A notification has no response to carry an error.
                if let Err(error) = self.update(&method, notification.params) {
                    let message = format!("{} is ignored: {}", notification.method, error.message);
                    let kind = lsp::MessageType::Error;
                    self.notify(
                        Notice::WindowLogMessage,
                        lsp::LogMessageParams { kind, message },
                    )?;
                }
                if method == Notice::TextDocumentDidClose {
                    self.publish()?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Asks to be told when a file that is not open changes.
    fn watch_files(&mut self) -> io::Result<()> {
        let registration = json!({
            "id": "files",
            "method": Notice::WorkspaceDidChangeWatchedFiles.as_str(),
            "registerOptions": {"watchers": [{"globPattern": "**/*.{strat,weights}"}]},
        });
        let method = Method::ClientRegisterCapability.as_str().into();
        self.send(Request::new(
            0.into(),
            method,
            json!({"registrations": [registration]}),
        ))
    }

    fn update(&mut self, method: &Notice, params: Value) -> Answer<()> {
        let not_open = || refusal(ErrorCode::InvalidParams, "the document is not open");
        let workspace = &mut self.workspace;
        match method {
            Notice::TextDocumentDidOpen => {
                let item = parse::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                workspace.open(item.uri.clone(), item.version, item.text);
                workspace.scan();
                self.checks.saved(
                    workspace,
                    workspace.document(&item.uri).ok_or_else(not_open)?,
                );
                self.checks.check_all(workspace);
            }
            Notice::TextDocumentDidChange => {
                let params: lsp::DidChangeTextDocumentParams = parse(params)?;
                let uri = &params.text_document.text_document_identifier.uri;
                let document = workspace.document_mut(uri).ok_or_else(not_open)?;
                document.version = params.text_document.version;
                for change in params.content_changes {
                    document.apply(change);
                }
                let document = document.clone();
                self.checks.edited(workspace, &document);
            }
            Notice::TextDocumentDidSave => {
                let uri = parse::<lsp::DidSaveTextDocumentParams>(params)?
                    .text_document
                    .uri;
                self.checks
                    .saved(workspace, workspace.document(&uri).ok_or_else(not_open)?);
                self.publisher.answer_save(uri);
            }
            Notice::TextDocumentDidClose => {
                workspace.close(
                    &parse::<lsp::DidCloseTextDocumentParams>(params)?
                        .text_document
                        .uri,
                );
                workspace.scan();
                self.checks.check_all(workspace);
            }
            Notice::WorkspaceDidChangeWatchedFiles => {
                workspace.scan();
                self.checks.check_all(workspace);
            }
            _ => {}
        }
        Ok(())
    }
}
