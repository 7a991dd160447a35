//! The life of a session: starting, keeping up with the editor's documents, and stopping.

use super::capabilities::{APPLY_FIX, Client};
use super::checks::{Checks, Finished};
use super::convert::{self, Converter};
use super::diagnostics::Publisher;
use super::refusal::{Answer, refusal};
use super::requests::{self, parse};
use super::semantic_tokens;
use super::transport::{self, Incoming};
use super::uris::{self, Uris};
use super::watch::WatchedDisk;
use augur::ide::{self, Workspace};
use gen_lsp_types as lsp;
use gen_lsp_types::TextDocumentContentChangeEvent as Change;
use gen_lsp_types::{LspNotificationMethod as Notice, LspRequestMethod as Method};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

/// What the answering thread waits for.
pub enum Event {
    Received(Incoming),
    Finished(Finished),
    Poll,
    InputEnded,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Orderly,
    /// The protocol wants exit code 1 for this.
    ExitWithoutShutdown,
}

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
    client: Client,
    uris: Uris,
    disk: Arc<WatchedDisk>,
    /// Each document's name there is its URI.
    workspace: Workspace,
    /// Of the open documents.
    versions: HashMap<String, i32>,
    checks: Checks,
    publisher: Publisher,
    /// Requests that are answered when the checks in progress are done.
    waiting: Vec<Request>,
    /// How many requests the server has made, which gives each its id.
    asked: i32,
}

impl<'a> Server<'a> {
    pub fn new(output: &'a mut dyn Write, events: SyncSender<Event>) -> io::Result<Self> {
        let disk = Arc::new(WatchedDisk::default());
        Ok(Self {
            output,
            phase: Phase::Starting,
            client: Client::default(),
            uris: Uris::default(),
            workspace: Workspace::new(disk.clone()),
            disk,
            versions: HashMap::new(),
            checks: Checks::new(move |finished| _ = events.send(Event::Finished(finished)))?,
            publisher: Publisher::default(),
            waiting: Vec::new(),
            asked: 0,
        })
    }

    /// Gives how the session ended, once it has.
    pub fn handle(&mut self, event: Event) -> io::Result<Option<Ending>> {
        match event {
            Event::Finished(finished) => {
                let uri = finished.uri.clone();
                self.checks.finish(&mut self.workspace, finished);
                let converter = Converter {
                    client: &self.client,
                    uris: &self.uris,
                    workspace: &self.workspace,
                };
                self.publisher.take_in(&converter, &self.checks, &uri);
                self.publish()?;
            }
            _ if matches!(self.phase, Phase::Ending(_)) => {}
            Event::Poll if self.phase == Phase::Serving && self.disk.has_changed() => self.reload(),
            Event::Poll => {}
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

    /// Makes a request of the client. Its answer is not needed.
    fn ask(&mut self, method: Method, params: Value) -> io::Result<()> {
        self.asked += 1;
        self.send(Request::new(
            self.asked.into(),
            method.as_str().into(),
            params,
        ))
    }

    /// After a change of the files on disk, or of which ones are open.
    fn reload(&mut self) {
        self.disk.forget();
        self.workspace.scan();
        self.checks.check_all(&self.workspace);
    }

    fn publish(&mut self) -> io::Result<()> {
        for update in self
            .publisher
            .updates(&self.workspace, &self.checks, &self.versions)
        {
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
            (Phase::Serving, Method::WorkspaceExecuteCommand) => return self.execute(request),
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
        let work = || {
            if requests::wants_scan(&method) {
                self.workspace.scan();
            }
            let converter = Converter {
                client: &self.client,
                uris: &self.uris,
                workspace: &self.workspace,
            };
            requests::answer(&converter, &self.checks, &method, params)
        };
        let answer = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            Err(refusal(
                ErrorCode::InternalError,
                "a fault in augur; its stderr says where",
            ))
        });
        self.respond(id, answer)
    }

    /// The only command holds a fix's edit, which goes back to the client to be applied.
    fn execute(&mut self, request: Request) -> io::Result<()> {
        let edit = &request.params["arguments"][0];
        if !self.client.applies_edits || request.params["command"] != APPLY_FIX || !edit.is_object()
        {
            let message = "this is no command that augur has offered";
            return self.respond(request.id, Err(refusal(ErrorCode::InvalidParams, message)));
        }
        self.ask(Method::WorkspaceApplyEdit, json!({"edit": edit}))?;
        self.respond(request.id, Ok(Value::Null))
    }

    fn answer_waiting(&mut self) -> io::Result<()> {
        for request in std::mem::take(&mut self.waiting) {
            self.answer(request)?;
        }
        Ok(())
    }

    fn respond(&mut self, id: RequestId, answer: Answer<Value>) -> io::Result<()> {
        let response_result = answer.map_err(Into::into);
        self.send(Response {
            id,
            response_result,
        })
    }

    fn initialize(&mut self, params: &Value) -> Answer<Value> {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let mut uris: Vec<&str> = folders
            .filter_map(|folder| folder["uri"].as_str())
            .collect();
        if uris.is_empty() {
            uris.extend(params["rootUri"].as_str());
        }
        for folder in uris.into_iter().filter_map(uris::path_of) {
            self.workspace.add_folder(&folder);
            self.uris.folders.push(folder);
        }
        self.client = Client::new(&params["capabilities"]);
        self.phase = Phase::Serving;
        Ok(json!({
            "capabilities": self.client.server_capabilities(semantic_tokens::legend()),
            "serverInfo": {"name": "augur", "version": env!("CARGO_PKG_VERSION")},
        }))
    }

    fn notification(&mut self, notification: Notification) -> io::Result<()> {
        let method = Notice::from(notification.method.as_str());
        match (self.phase, &method) {
            (Phase::ShutDown, Notice::Exit) => self.phase = Phase::Ending(Ending::Orderly),
            (_, Notice::Exit) => self.phase = Phase::Ending(Ending::ExitWithoutShutdown),
            (Phase::Serving, Notice::Initialized) if self.client.watches_files => {
                self.watch_files()?
            }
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

    /// Asks to be told of changes on disk, which include new files that import an open one.
    fn watch_files(&mut self) -> io::Result<()> {
        let registration = json!({
            "id": "files",
            "method": Notice::WorkspaceDidChangeWatchedFiles.as_str(),
            "registerOptions": {"watchers": [{"globPattern": "**/*.{strat,weights}"}]},
        });
        self.ask(
            Method::ClientRegisterCapability,
            json!({"registrations": [registration]}),
        )
    }

    fn update(&mut self, method: &Notice, params: Value) -> Answer<()> {
        match method {
            Notice::TextDocumentDidOpen => {
                let item = parse::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                let uri = item.uri.0;
                self.workspace
                    .open(&uri, uris::path_of(&uri).as_deref(), &item.text);
                self.checks.saved(&self.workspace, &uri);
                self.versions.insert(uri, item.version);
                self.reload();
            }
            Notice::TextDocumentDidChange => self.edit(parse(params)?)?,
            Notice::TextDocumentDidSave => {
                let uri = self.if_open(requests::document(params)?)?;
                self.checks.saved(&self.workspace, &uri);
                self.publisher.answer_save(uri.into());
            }
            Notice::TextDocumentDidClose => {
                let uri = requests::document(params)?;
                self.workspace.close(&uri);
                self.versions.remove(&uri);
                self.reload();
            }
            Notice::WorkspaceDidChangeWatchedFiles => self.reload(),
            _ => {}
        }
        Ok(())
    }

    fn edit(&mut self, params: lsp::DidChangeTextDocumentParams) -> Answer<()> {
        let uri = self.if_open(params.text_document.text_document_identifier.uri.0)?;
        for change in params.content_changes {
            let (range, text) = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => (None, whole.text),
                Change::TextDocumentContentChangePartial(part) => (Some(part.range), part.text),
            };
            self.workspace
                .edit(&uri, range.map(convert::from_range), &text)?;
        }
        self.checks.edited(&self.workspace, &uri);
        self.versions.insert(uri, params.text_document.version);
        Ok(())
    }

    fn if_open(&self, uri: String) -> Answer<String> {
        if self.workspace.is_open(&uri) {
            Ok(uri)
        } else {
            Err(ide::Error::NotOpen(uri).into())
        }
    }
}
