//! The language server. It knows the language only through the parser, the checker and the
//! catalog, so a new component or key needs no change here.
//!
//! One thread reads messages, one answers them, and two more run the checker and the lint, so
//! that neither holds up typing. A request is answered from a fresh parse, which takes a few
//! milliseconds; nothing is cached but the last check of each open file.

mod actions;
mod checks;
mod completion;
mod context;
mod diagnostics;
mod highlight;
mod hover;
mod meaning;
mod navigation;
mod outline;
mod positions;
mod requests;
mod server;
mod transport;
mod view;
mod workspace;

use lsp_server::{ErrorCode, ResponseError};
use server::Server;
use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc;
use transport::Incoming;

/// A client that is further ahead than this waits, so that memory stays flat.
const QUEUE_LENGTH: usize = 16;

/// What the answering thread waits for.
enum Event {
    Received(Incoming),
    Finished(Box<checks::Finished>),
    InputEnded,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Orderly,
    /// The protocol wants exit code 1 for this.
    ExitWithoutShutdown,
}

/// Serves one client, until it says `exit` or closes `input`.
pub fn serve(input: impl Read + Send + 'static, output: &mut dyn Write) -> io::Result<Ending> {
    let (sender, events) = mpsc::sync_channel(QUEUE_LENGTH);
    let mut server = Server::new(output, &sender)?;
    std::thread::spawn(move || {
        let mut input = BufReader::new(input);
        while let Ok(Some(incoming)) = transport::read(&mut input) {
            _ = sender.send(Event::Received(incoming));
        }
        _ = sender.send(Event::InputEnded);
    });
    for event in events {
        if let Some(ending) = server.handle(event)? {
            return Ok(ending);
        }
    }
    Ok(Ending::Orderly)
}

/// The result of a request.
type Answer<T> = Result<T, ResponseError>;

fn refusal(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError {
        code: code as i32,
        message: message.into(),
        data: None,
    }
}

/// For a request that is well formed, but cannot be done. Editors show the message.
fn failure(message: impl Into<String>) -> ResponseError {
    refusal(ErrorCode::RequestFailed, message)
}
