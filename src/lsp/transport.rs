//! Messages on a byte stream. `lsp_server`'s own reader stops at the first malformed message and
//! allocates any length that a header names; this one answers with an error and goes on.

use super::refusal::refusal;
use lsp_server::{ErrorCode, Message, ResponseError};
use serde_json::{Value, json};
use std::io::{self, BufRead, Read, Write};

const MAX_MESSAGE_BYTES: u64 = 32 << 20;
const MAX_HEADER_BYTES: u64 = 64 << 10;

pub enum Incoming {
    Message(Message),
    /// `id` is null unless the message had one that can be read.
    Malformed {
        id: Value,
        error: ResponseError,
    },
}

/// Gives `None` at the end of the stream.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let malformed = |code, message: &str| Incoming::Malformed {
        id: Value::Null,
        error: refusal(code, message).into(),
    };
    let mut length = None;
    let mut has_header = false;
    loop {
        let mut line = Vec::new();
        if input
            .by_ref()
            .take(MAX_HEADER_BYTES)
            .read_until(b'\n', &mut line)?
            == 0
        {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && has_header {
            break;
        }
        has_header |= !line.is_empty();
        // After a wrong length, what is left of a body runs into the next header.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse::<u64>().ok();
        }
    }
    let Some(length) = length else {
        let message = "the header gives no Content-Length";
        return Ok(Some(malformed(ErrorCode::ParseError, message)));
    };
    let mut body = input.by_ref().take(length);
    if length > MAX_MESSAGE_BYTES {
        io::copy(&mut body, &mut io::sink())?;
        let limit = MAX_MESSAGE_BYTES >> 20;
        let message = format!("the message is larger than the limit of {limit} MB");
        return Ok(Some(malformed(ErrorCode::InvalidRequest, &message)));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes)?;
    Ok(Some(match serde_json::from_slice(&bytes) {
        Ok(json) => message_of(json),
        Err(error) => malformed(ErrorCode::ParseError, &format!("this is not JSON: {error}")),
    }))
}

fn message_of(json: Value) -> Incoming {
    let id = json["id"].clone();
    let is_object = json.is_object();
    match serde_json::from_value(json) {
        // A request with a bad id would pass for a notification, and never be answered.
        Ok(Message::Notification(_)) if !id.is_null() => {}
        Ok(message) if is_object => return Incoming::Message(message),
        _ => {}
    }
    let message = "this is not a request, a response or a notification";
    Incoming::Malformed {
        id: if id.is_number() || id.is_string() {
            id
        } else {
            Value::Null
        },
        error: refusal(ErrorCode::InvalidRequest, message).into(),
    }
}

/// `lsp_server::Response` cannot have the null id that a malformed message is answered with.
pub fn write_error(output: &mut dyn Write, id: Value, error: ResponseError) -> io::Result<()> {
    let body = json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
