//! The language server: the Language Server Protocol on top of [`augur::ide`], which has all that
//! is known of the language.
//!
//! One thread reads messages, one answers them, and two more run the checker and the lint, so
//! that neither holds up typing. Nothing is cached but the last check of each open file.

mod capabilities;
mod checks;
mod convert;
mod diagnostics;
mod refusal;
mod requests;
mod semantic_tokens;
mod server;
mod transport;
mod uris;
mod watch;

pub use server::Ending;

use server::{Event, Server};
use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc;
use std::time::Duration;

/// How often the server looks for changes to the files that it has read.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A client that is further ahead than this waits, so that memory stays flat.
const QUEUE_LENGTH: usize = 16;

/// Serves one client, until it says `exit` or closes `input`.
pub fn serve(input: impl Read + Send + 'static, output: &mut dyn Write) -> io::Result<Ending> {
    let (sender, events) = mpsc::sync_channel(QUEUE_LENGTH);
    let mut server = Server::new(output, sender.clone())?;
    let timer = sender.clone();
    std::thread::spawn(move || {
        while timer.send(Event::Poll).is_ok() {
            std::thread::sleep(POLL_INTERVAL);
        }
    });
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
