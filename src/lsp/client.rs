//! The editor at the other end: what it can do, and how to talk to it.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};
use url::Url;

use super::position::Encoding;
use super::transport::Malformed;

#[derive(Clone, Copy)]
pub enum Severity {
    Error = 1,
    Warning = 2,
    Information = 3,
}

/// What a request of ours was for.
pub enum Asked {
    /// A token for the progress of this document's job.
    Progress(String, u64),
    /// Which problem this document is for.
    Problem(String),
}

pub type Answer = Result<Value, (ErrorCode, String)>;

#[derive(Default)]
pub struct Client {
    capabilities: Value,
    pub encoding: Encoding,
    last_id: i32,
    asked: HashMap<RequestId, Asked>,
}

impl Client {
    pub fn new(capabilities: Value) -> Self {
        let offered = capabilities.pointer("/general/positionEncodings").and_then(Value::as_array);
        let encoding = offered
            .into_iter()
            .flatten()
            .find_map(|name| serde_json::from_value(name.clone()).ok())
            .unwrap_or_default();
        Self { capabilities, encoding, ..Self::default() }
    }

    /// Whether the capability at this JSON pointer is declared.
    pub fn can(&self, pointer: &str) -> bool {
        self.capabilities.pointer(pointer).is_some_and(|value| *value == true || value.is_object())
    }

    pub fn shows_markdown(&self) -> bool {
        let formats = self
            .capabilities
            .pointer("/textDocument/hover/contentFormat")
            .and_then(Value::as_array);
        formats.is_some_and(|formats| formats.contains(&json!("markdown")))
    }

    pub fn request(&mut self, method: &str, params: Value, asked: Option<Asked>) {
        self.last_id = self.last_id.wrapping_add(1);
        self.asked.extend(asked.map(|asked| (self.last_id.into(), asked)));
        send(Request::new(self.last_id.into(), method.to_owned(), params).into());
    }

    /// What a response is about, and its result, unless it is an error or of no interest.
    pub fn answered(&mut self, response: Response) -> Option<(Asked, Value)> {
        self.asked.remove(&response.id).zip(response.response_result.ok())
    }

    /// Opens a file in the editor, or else says where it is.
    pub fn show_file(&mut self, path: &Path, what: &str) {
        match Url::from_file_path(path).ok().filter(|_| self.can("/window/showDocument/support")) {
            Some(uri) => self.request(
                "window/showDocument",
                json!({"uri": uri.as_str(), "takeFocus": true}),
                None,
            ),
            None => say(
                Severity::Information,
                &format!("{what} is in {}", crate::text::escape_path(path)),
            ),
        }
    }
}

pub fn notify(method: &str, params: Value) {
    send(Notification::new(method.to_owned(), params).into());
}

pub fn say(severity: Severity, message: &str) {
    notify("window/showMessage", json!({"type": severity as u8, "message": message}));
}

pub fn respond(id: RequestId, answer: Answer) {
    send(match answer {
        Ok(result) => Response::new_ok(id, result).into(),
        Err((code, message)) => Response::new_err(id, code as i32, message).into(),
    });
}

/// Written by hand, since the id may be null.
pub fn refuse(Malformed { id, code, reason }: Malformed) {
    let body =
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": reason}})
            .to_string();
    let mut out = std::io::stdout().lock();
    let _ = write!(out, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| out.flush());
}

/// A client that is gone is noticed by the reader.
fn send(message: Message) {
    let _ = message.write(&mut std::io::stdout().lock());
}

pub fn path_of(uri: &str) -> Option<PathBuf> {
    Url::parse(uri).ok().filter(|uri| uri.scheme() == "file")?.to_file_path().ok()
}
