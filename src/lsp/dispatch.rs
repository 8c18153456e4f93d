//! Routes the client's messages.

use lsp_server::{ErrorCode, Notification, Request, Response};
use serde_json::{Value, json};

use super::client::{Answer, Asked, path_of};
use super::open::Open;
use super::place::Role;
use super::position::Range;
use super::server::Server;
use super::{commands, features};
use crate::text;

const FULL_TEXT: u8 = 1;

impl Server {
    pub(super) fn capabilities(&self) -> Value {
        json!({
            "positionEncoding": self.client.encoding,
            "textDocumentSync": {"openClose": true, "change": FULL_TEXT, "save": {"includeText": false}},
            "hoverProvider": true,
            "completionProvider": {},
            "codeLensProvider": {},
            "codeActionProvider": true,
            "executeCommandProvider": {"commands": commands::ALL},
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
        })
    }

    pub(super) fn answer(&mut self, Request { method, params, .. }: Request) -> Answer {
        tracing::debug!(method, "request");
        let invalid = |what: &str| (ErrorCode::InvalidParams, format!("{method} needs {what}"));
        let open = || {
            params["textDocument"]["uri"]
                .as_str()
                .map(|uri| self.documents.get(uri))
                .ok_or_else(|| invalid("a document"))
        };
        let position = || {
            serde_json::from_value(params["position"].clone()).map_err(|_| invalid("a position"))
        };
        let client = &self.client;
        Ok(match method.as_str() {
            "textDocument/hover" => open()?
                .zip(Some(position()?))
                .map(|(open, at)| features::hover(open, client, at))
                .into(),
            "textDocument/completion" => open()?
                .zip(Some(position()?))
                .map(|(open, at)| features::completion(open, client, at))
                .into(),
            "textDocument/codeLens" => open()?.map(|open| features::code_lens(open, client)).into(),
            "textDocument/codeAction" => {
                open()?.map(|open| features::code_actions(open, client, &params["context"])).into()
            }
            "workspace/executeCommand" => self.execute(&params)?,
            _ => {
                return Err((
                    ErrorCode::MethodNotFound,
                    format!("leastcase does not handle {method}"),
                ));
            }
        })
    }

    /// Every request is answered at once, so `$/cancelRequest` always comes too late to matter.
    pub(super) fn notice(&mut self, Notification { method, params }: Notification) {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        tracing::debug!(method, uri, "notification");
        match method.as_str() {
            "initialized" => self.watch_problems(),
            "textDocument/didOpen" => {
                let Some((path, content)) =
                    path_of(uri).zip(params["textDocument"]["text"].as_str())
                else {
                    return;
                };
                self.close(uri);
                self.documents.insert(
                    uri.to_owned(),
                    Open::new(uri.to_owned(), path, text::tidy_lines(content)),
                );
                self.restart(uri);
            }
            "textDocument/didChange" => self.edit(uri, &params["contentChanges"]),
            "textDocument/didSave" => {
                self.restart(uri);
                path_of(uri).inspect(|path| self.file_changed(path));
            }
            "textDocument/didClose" => self.close(uri),
            "window/workDoneProgress/cancel" => {
                self.cancel_progress(params["token"].as_str().unwrap_or_default())
            }
            "workspace/didChangeWatchedFiles" => {
                paths(&params["changes"]).iter().for_each(|path| self.file_changed(path))
            }
            "workspace/didChangeWorkspaceFolders" => {
                let removed = paths(&params["event"]["removed"]);
                self.workspace.folders.retain(|folder| !removed.contains(folder));
                self.workspace.folders.extend(paths(&params["event"]["added"]));
                self.documents
                    .keys()
                    .cloned()
                    .collect::<Vec<_>>()
                    .iter()
                    .for_each(|uri| self.restart(uri));
            }
            _ => {}
        }
    }

    pub(super) fn hear(&mut self, response: Response) {
        match &self.client.answered(response) {
            Some((Asked::Progress(uri, job), _)) => self.begin_progress(uri, *job),
            Some((Asked::Problem(uri), choice)) if let Some(id) = choice["title"].as_str() => {
                self.pick(uri, id)
            }
            _ => {}
        }
    }

    fn edit(&mut self, uri: &str, changes: &Value) {
        let Some(open) = self.documents.get_mut(uri) else { return };
        for change in changes.as_array().into_iter().flatten() {
            let Some(new) = change["text"].as_str().map(text::tidy_lines) else {
                continue;
            };
            // We ask for whole texts, but some clients send ranges all the same.
            let range = serde_json::from_value::<Range>(change["range"].clone()).ok();
            let [start, end] = range.map_or([0, open.text.len()], |range| {
                [range.start, range.end].map(|at| self.client.encoding.offset(&open.text, at))
            });
            open.text.replace_range(start..end.max(start), &new);
        }
        // Before its first job has placed it, a document may be of any kind.
        let is_unplaced = open.flight.is_some() && open.context.problems_folder.is_none();
        if is_unplaced
            || matches!(open.context.role, Role::Settings | Role::Definition(_) | Role::Input(_))
        {
            self.restart(uri);
        }
    }

    fn watch_problems(&mut self) {
        if self.client.can("/workspace/didChangeWatchedFiles/dynamicRegistration") {
            let watchers = ["**/problems/**", "**/leastcase.toml"]
                .map(|pattern| json!({"globPattern": pattern}));
            let registration = json!({"id": "problems", "method": "workspace/didChangeWatchedFiles", "registerOptions": {"watchers": watchers}});
            self.client.request(
                "client/registerCapability",
                json!({"registrations": [registration]}),
                None,
            );
        }
    }
}

/// The files that a list of `{ uri }` objects names.
pub fn paths(list: &Value) -> Vec<std::path::PathBuf> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(|item| path_of(item["uri"].as_str()?))
        .collect()
}
