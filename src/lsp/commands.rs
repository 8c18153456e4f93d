//! `workspace/executeCommand`. Editors' settings rely on these names. Each takes a document's URI.

use std::path::Path;

use gen_lsp_types::{MessageActionItem, MessageType, ShowMessageRequest, ShowMessageRequestParams};
use lsp_server::ErrorCode;
use serde_json::Value;

use super::client::{Answer, Asked, Refusal};
use super::job::Finding;
use super::params::ExecuteCommand;
use super::place::SAMPLE_FILE;
use super::server::Server;
use crate::archive::Pending;
use crate::text;

pub const CHECK: &str = "leastcase.check";
pub const SAVE_INPUT: &str = "leastcase.saveInput";
pub const OPEN_STATEMENT: &str = "leastcase.openStatement";
pub const SAMPLE_INPUT: &str = "leastcase.sampleInput";
/// Its second argument is the problem's id; without one, the user is asked.
pub const PICK_PROBLEM: &str = "leastcase.pickProblem";

pub const ALL: [&str; 5] = [CHECK, SAVE_INPUT, OPEN_STATEMENT, SAMPLE_INPUT, PICK_PROBLEM];

fn failed(message: impl Into<String>) -> Refusal {
    (ErrorCode::RequestFailed, message.into())
}

impl Server {
    pub(super) fn execute(&mut self, params: &ExecuteCommand) -> Answer {
        let name = params.command.as_str();
        if !ALL.contains(&name) {
            return Err((ErrorCode::InvalidParams, format!("the commands are {}", ALL.join(", "))));
        }
        let uri = params.argument(0).unwrap_or_default();
        let open = self.documents.get(uri).ok_or_else(|| {
            (
                ErrorCode::InvalidParams,
                "the first argument must be the URI of an open file".to_owned(),
            )
        })?;
        match (name, params.argument(1)) {
            (OPEN_STATEMENT, _) => {
                let (path, _) = open
                    .context
                    .statement
                    .as_ref()
                    .ok_or_else(|| failed("this file has no problem with a statement.md"))?;
                self.client.show_file(path, "The statement");
            }
            (SAVE_INPUT, _) => {
                let input = match &open.finding {
                    Finding::Checked(checked) if let Some(suite) = &checked.suite => checked
                        .graded
                        .failing_input(suite)
                        .map_err(|error| failed(error.to_string()))?,
                    _ => None,
                };
                let (input, problem) = input
                    .zip(open.problem())
                    .ok_or_else(|| failed("no input has failed for this file"))?;
                let path = open.path.with_file_name(format!("{problem}.failing.in"));
                replace(&path, &input)?;
                self.client.show_file(&path, "The failing input");
            }
            (SAMPLE_INPUT, _) => {
                let sample = open.sample().ok_or_else(|| {
                    failed("a sample needs a problem.toml with an [input] section and no mistakes")
                })?;
                let path = open.path.with_file_name(SAMPLE_FILE);
                replace(&path, sample.as_bytes())?;
                self.client.show_file(&path, "A sample input");
            }
            (PICK_PROBLEM, Some(id)) if open.context.problems.iter().any(|known| known == id) => {
                self.pick(uri, id)
            }
            (PICK_PROBLEM, Some(id)) => {
                return Err(failed(format!(
                    "this file's course has no problem `{}`",
                    text::escape(id)
                )));
            }
            (CHECK, _) if open.problem().is_some() || open.flight.is_some() => self.restart(uri),
            _ if open.context.problems.is_empty() => {
                return Err(failed(
                    "there is no `problems/` folder above this file or in the workspace",
                ));
            }
            _ => {
                let action = |id: &String| MessageActionItem {
                    title: id.clone(),
                    properties: Default::default(),
                };
                let question = ShowMessageRequestParams {
                    kind: MessageType::Info,
                    message: "Which problem does this file solve?".to_owned(),
                    actions: Some(open.context.problems.iter().map(action).collect()),
                };
                self.client
                    .request::<ShowMessageRequest>(question, Some(Asked::Problem(uri.to_owned())));
            }
        }
        Ok(Value::Null)
    }
}

/// Made anew, so that a link of that name in a downloaded course is replaced and not followed.
fn replace(path: &Path, content: &[u8]) -> Result<(), Refusal> {
    let written = Pending::file(path).and_then(|pending| {
        std::fs::write(pending.path(), content)?;
        pending.commit()
    });
    written
        .map_err(|error| failed(format!("{} cannot be written: {error}", text::escape_path(path))))
}
