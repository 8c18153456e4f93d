//! Hover, code lens, code actions and completion. Each answers from what is already known, so
//! none waits for a check.

use serde_json::{Value, json};

use super::client::Client;
use super::commands::{CHECK, OPEN_STATEMENT, PICK_PROBLEM, SAMPLE_INPUT, SAVE_INPUT};
use super::job::Finding;
use super::keys;
use super::open::Open;
use super::place::Role;
use super::position::Position;
use crate::problem::schema::{self, Setting};
use crate::{report, text};

fn settings_file(open: &Open) -> Option<&'static Setting> {
    match open.context.role {
        Role::Settings => Some(&schema::COURSE),
        Role::Definition(_) => Some(&schema::PROBLEM),
        // It may be asked before its first job has said what it is.
        _ => [&schema::COURSE, &schema::PROBLEM]
            .into_iter()
            .find(|file| open.flight.is_some() && open.path.ends_with(file.name)),
    }
}

pub fn completion(open: &Open, client: &Client, position: Position) -> Value {
    let offset = client.encoding.offset(&open.text, position);
    json!(settings_file(open).map(|file| keys::complete(file, &open.text, offset)))
}

pub fn hover(open: &Open, client: &Client, position: Position) -> Value {
    let markdown = client.shows_markdown();
    let sections = match settings_file(open) {
        Some(file) => {
            key_sections(open, file, client.encoding.offset(&open.text, position), markdown)
        }
        // Every other line is left to the language's own server.
        None if open.problem().is_some()
            && [open.first_line(), open.failing_line()].contains(&position.line) =>
        {
            solution_sections(open, markdown)
        }
        None => Vec::new(),
    };
    if sections.is_empty() {
        return Value::Null;
    }
    json!({"contents": {"kind": if markdown { "markdown" } else { "plaintext" }, "value": sections.join("\n\n")}})
}

fn key_sections(open: &Open, file: &Setting, offset: usize, markdown: bool) -> Vec<String> {
    let Some(key) = keys::key_at(file, &open.text, offset) else { return Vec::new() };
    let mut sections = vec![format!("`{}`: {}", key.name, key.meaning)];
    if let Some(sample) = open.sample().filter(|_| ["input", "layout"].contains(&key.name)) {
        sections.extend([
            "A sample input:".to_owned(),
            verbatim(&text::escape_lines(text::clip(sample, 2000)), markdown),
        ]);
    }
    sections
}

fn solution_sections(open: &Open, markdown: bool) -> Vec<String> {
    let mut sections = Vec::new();
    if let Finding::Checked(checked) = &open.finding {
        sections.push(verbatim(&report::unstyled(&checked.graded), markdown));
        sections.extend(checked.suite.as_ref().map(|suite| {
            let (time, memory) = (
                text::show_duration(suite.problem.time_limit),
                text::show_size(suite.problem.memory_limit),
            );
            format!("Limits: {time} of CPU time and {memory} for each test.")
        }));
    }
    if let Some((_, statement)) = &open.context.statement {
        sections.push(if markdown {
            super::statement::defused(statement)
        } else {
            statement.clone()
        });
    }
    sections
}

/// The fence is longer than any run of backticks in the text, so the text cannot close it.
fn verbatim(text: &str, markdown: bool) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, text) = ("`".repeat(longest.max(2) + 1), text.trim_end_matches('\n'));
    if markdown { format!("{fence}text\n{text}\n{fence}") } else { text.to_owned() }
}

fn command(open: &Open, title: &str, name: &str) -> Value {
    json!({"title": title, "command": name, "arguments": [open.uri]})
}

fn offers(open: &Open) -> impl Iterator<Item = Value> {
    let has_failing_input = open.graded().is_some_and(|graded| graded.run_summary().is_some());
    let offers = [
        (has_failing_input, "Save the failing input", SAVE_INPUT),
        (open.sample().is_some(), "Show a sample input", SAMPLE_INPUT),
        (open.context.statement.is_some(), "Open the statement", OPEN_STATEMENT),
    ];
    offers
        .into_iter()
        .filter(|(applies, ..)| *applies)
        .map(|(_, title, name)| command(open, title, name))
}

pub fn code_lens(open: &Open, client: &Client) -> Value {
    let verdict = open.problem().map(|problem| match open.graded() {
        Some(graded) => report::headline(graded),
        None if open.is_checking() => format!("Checking {problem}…"),
        None => format!("Check {problem}"),
    });
    let range = client.encoding.line(&open.text, open.first_line());
    let commands =
        verdict.map(|title| command(open, &title, CHECK)).into_iter().chain(offers(open));
    commands.map(|command| json!({"range": range, "command": command})).collect()
}

/// `context` is the request's: the diagnostics under the cursor, and the kinds that are wanted.
pub fn code_actions(open: &Open, client: &Client, context: &Value) -> Value {
    let mut commands: Vec<Value> = open
        .problem()
        .map(|_| command(open, "Check again", CHECK))
        .into_iter()
        .chain(offers(open))
        .collect();
    if open.problem().is_some() || open.context.role == Role::Unassigned {
        let others = open.context.problems.iter().filter(|id| Some(id.as_str()) != open.problem());
        commands.extend(others.map(|id| json!({"title": format!("Check as a solution of {id}"), "command": PICK_PROBLEM, "arguments": [open.uri, id]})));
    }
    // Away from our diagnostic they are source actions, for which editors light no bulb.
    let is_on_failure = context["diagnostics"]
        .as_array()
        .is_some_and(|all| all.iter().any(|diagnostic| diagnostic["source"] == "leastcase"));
    let kinds = if is_on_failure { &["quickfix", "source"][..] } else { &["source"] };
    let Some(kind) = kinds
        .iter()
        .find(|kind| context["only"].as_array().is_none_or(|only| only.contains(&json!(kind))))
    else {
        return json!([]);
    };
    if client.can("/textDocument/codeAction/codeActionLiteralSupport") {
        commands = commands
            .into_iter()
            .map(|command| json!({"title": command["title"], "kind": kind, "command": command}))
            .collect();
    }
    commands.into()
}
