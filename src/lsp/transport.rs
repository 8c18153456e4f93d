//! Reads the protocol's frames. Unlike the reader of `lsp_server`, this one finds its way back
//! after a broken frame, and refuses a huge one before allocating for it.

use std::io::{self, BufRead, Read};

use lsp_server::{ErrorCode, Message};
use serde_json::Value;

const MAX_BODY: u64 = 64 << 20;
const MAX_HEADER: u64 = 4096;

/// What is wrong with a frame, and the id of its request if that could be read.
pub struct Malformed {
    pub id: Value,
    pub code: ErrorCode,
    pub reason: String,
}

/// `None` when the client has closed its end.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let unreadable =
        |reason: String| Malformed { id: Value::Null, code: ErrorCode::ParseError, reason };
    let Some(length) = content_length(input)? else {
        return Some(Err(unreadable("a message has no Content-Length".to_owned())));
    };
    if length > MAX_BODY {
        io::copy(&mut input.take(length), &mut io::sink()).ok()?;
        return Some(Err(unreadable(format!("a message may have at most {MAX_BODY} bytes"))));
    }
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(|error| unreadable(error.to_string())).and_then(
        |value: Value| {
            let id = if value["id"].is_string() || value["id"].is_number() {
                value["id"].clone()
            } else {
                Value::Null
            };
            let reason = "this is not a request, a response or a notification".to_owned();
            serde_json::from_value(value).map_err(|_| Malformed {
                id,
                code: ErrorCode::InvalidRequest,
                reason,
            })
        },
    ))
}

/// The body of a frame that had no length runs into the next header, so the name is looked for
/// anywhere in a line.
fn content_length(input: &mut impl BufRead) -> Option<Option<u64>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        input.take(MAX_HEADER).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).trim().to_lowercase();
        if line.is_empty() && has_header {
            return Some(length);
        }
        has_header |= !line.is_empty();
        length = line
            .rsplit_once("content-length:")
            .and_then(|(_, number)| number.trim().parse().ok())
            .or(length);
    }
}
