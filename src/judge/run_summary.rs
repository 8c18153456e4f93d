//! Cuts a run down to what a person would look at.

use serde::{Deserialize, Serialize};

use super::{TestResult, Verdict, verdict};
use crate::case::{Case, Mismatch, is_text};
use crate::compare::{self, Comparison, Row};
use crate::diagnosis::Diagnosis;
use crate::language::Source;
use crate::problem::Problem;
use crate::sandbox::End;
use crate::text;

const MAX_FILES_SHOWN: usize = 10;

/// One run, cut down to what a person would look at.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunSummary {
    pub message: String,
    pub input: Excerpt,
    pub expected: Excerpt,
    pub actual: Excerpt,
    /// `expected` is only one of the outputs that the checker accepts.
    pub is_one_of_many: bool,
    /// In an interactive problem, it stands in for both outputs.
    pub conversation: Option<Excerpt>,
    pub stderr: String,
    pub diff: Vec<Row>,
    /// What the way the output differs suggests.
    pub hint: Option<Diagnosis>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<Setup>,
    /// Where prompts are ignored: the output with the typed input, as a terminal would show them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screen: Option<Excerpt>,
}

/// What a case that is a command has besides its streams.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// To paste into a shell.
    pub command: String,
    /// Those that it is given, by name.
    pub files: Vec<(String, Excerpt)>,
    /// `expected`, `actual` and `diff` are of this file, and not of the output.
    pub wrong_file: Option<String>,
    /// Nothing is expected of the output but its patterns.
    pub ignores_stdout: bool,
}

/// The first lines of a text, escaped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    pub lines: Vec<String>,
    pub lines_left_out: usize,
}

impl Excerpt {
    const MAX_LINES: usize = 20;

    pub fn new(bytes: &[u8]) -> Self {
        let mut lines = bytes
            .split_inclusive(|&byte| byte == b'\n')
            .map(|line| line.strip_suffix(b"\n").unwrap_or(line));
        let shown =
            lines.by_ref().take(Self::MAX_LINES).map(|line| text::excerpt(line, 0)).collect();
        Self { lines: shown, lines_left_out: lines.count() }
    }

    fn of_file(content: &[u8]) -> Self {
        if is_text(content) {
            return Self::new(content);
        }
        let lines = vec![format!("⟨{} that are not text⟩", text::count(content.len(), "byte"))];
        Self { lines, lines_left_out: 0 }
    }
}

impl TestResult {
    pub(super) fn describe_end(&self, source: &Source) -> String {
        self.allowance.describe_end(&self.end, &self.run.observation.stderr, &source.language)
    }

    pub fn summary(&self, problem: &Problem, source: &Source, case: &Case) -> RunSummary {
        let (comparison, run) = (&problem.comparison, &self.run);
        let mut summary = RunSummary {
            message: self.message(source),
            input: Excerpt::new(&case.given.stdin),
            expected: Excerpt::new(&case.expected.stdout),
            actual: Excerpt::new(if run.screen.is_some() {
                &run.answer
            } else {
                &run.observation.stdout
            }),
            is_one_of_many: problem.checker.is_some(),
            conversation: run.transcript.as_deref().map(Excerpt::new),
            stderr: both_ends(&source.in_own_names(&run.observation.stderr)),
            diff: Vec::new(),
            hint: None,
            setup: None,
            screen: run.screen.as_deref().map(Excerpt::new),
        };
        let is_compared = problem.checker.is_none() && problem.interactor.is_none();
        let mut wrong_file = None;
        if let Some(exit) = verdict::normal_exit(&case.expected, run, &self.end) {
            let mismatch =
                verdict::mismatch(&case.expected, comparison, run, exit, self.ruling.as_ref());
            match mismatch {
                Some(Mismatch::Stdout) if is_compared => {
                    summary.compare(comparison, &case.expected.stdout, &run.answer)
                }
                Some(Mismatch::MissingFile { name, expected }) => {
                    (summary.expected, summary.actual) =
                        (Excerpt::of_file(expected), Excerpt::new("⟨no such file⟩".as_bytes()));
                    wrong_file = Some(text::escape(name));
                }
                Some(Mismatch::File { name, expected, actual }) => {
                    (summary.expected, summary.actual) =
                        (Excerpt::of_file(expected), Excerpt::of_file(actual));
                    if is_text(expected) {
                        summary.diff = compare::diff(comparison, expected, actual);
                    }
                    wrong_file = Some(text::escape(name));
                }
                _ => {}
            }
            if let Some(message) = mismatch.and_then(|mismatch| mismatch.describe(comparison)) {
                summary.message = message;
            }
        } else if matches!(self.end, End::Exited(1..))
            && is_compared
            && !case.expected.stdout.is_empty()
            && case.expected.exit.is_none()
            && comparison.difference(&case.expected.stdout, &run.answer).is_none()
        {
            summary.hint = Some(Diagnosis::OnlyExitCode);
        }
        if case.is_command() {
            summary.is_one_of_many &= wrong_file.is_none();
            let files = case.given.files.iter().take(MAX_FILES_SHOWN);
            summary.setup = Some(Setup {
                command: source.command_line(&case.given.arguments),
                files: files
                    .map(|(name, content)| (text::escape(name), Excerpt::of_file(content)))
                    .collect(),
                ignores_stdout: case.expected.ignores_stdout && wrong_file.is_none(),
                wrong_file,
            });
        }
        summary
    }

    /// What can be said without comparing anything.
    fn message(&self, source: &Source) -> String {
        let cause = || source.language.errors().cause(&self.run.observation.stderr, source);
        match (&self.ruling, self.verdict) {
            (_, Verdict::Accepted) => "the output is right".to_owned(),
            (Some(ruling), Verdict::WrongAnswer) if !ruling.message.is_empty() => {
                ruling.message.clone()
            }
            (_, Verdict::WrongAnswer) => "the problem's judge rejects the output".to_owned(),
            (_, Verdict::RuntimeError) if let Some(cause) = cause() => cause.words,
            _ => self.describe_end(source),
        }
    }
}

impl RunSummary {
    fn compare(&mut self, comparison: &Comparison, expected: &[u8], actual: &[u8]) {
        if let Some(difference) = comparison.difference(expected, actual) {
            self.message = comparison.describe(&difference);
            self.diff = compare::diff(comparison, expected, actual);
            self.hint = compare::hint(comparison, expected, actual);
        }
    }
}

/// The start names the error in most languages, and the end does in Python.
fn both_ends(stderr: &str) -> String {
    const EACH_END: usize = 5;
    let mut lines: Vec<String> = stderr
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| text::clip(line, 160))
        .collect();
    if lines.len() > 2 * EACH_END + 1 {
        lines.splice(EACH_END..lines.len() - EACH_END, ["⟨more lines⟩".to_owned()]);
    }
    lines.join("\n")
}
