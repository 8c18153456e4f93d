//! Cuts a run down to what a person would look at.

use serde::{Deserialize, Serialize};

use super::{TestResult, Verdict};
use crate::case::Case;
use crate::compare::{self, Row};
use crate::diagnosis::Diagnosis;
use crate::language::Source;
use crate::problem::Problem;
use crate::sandbox::End;
use crate::text;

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
}

impl TestResult {
    pub(super) fn describe_end(&self, source: &Source) -> String {
        self.allowance.describe_end(&self.end, &self.run.observation.stderr, &source.language)
    }

    pub fn summary(&self, problem: &Problem, source: &Source, case: &Case) -> RunSummary {
        let (comparison, answer, stdout) =
            (&problem.comparison, &*case.expected.stdout, &*self.run.observation.stdout);
        let is_compared = problem.checker.is_none() && self.run.transcript.is_none();
        let is_wrong = self.verdict == Verdict::WrongAnswer;
        let difference =
            (is_compared && is_wrong).then(|| comparison.difference(answer, stdout)).flatten();
        let cause = || source.language.errors().cause(&self.run.observation.stderr, source);
        let message = match (&difference, &self.ruling, self.verdict) {
            (Some(difference), ..) => comparison.describe(difference),
            (.., Verdict::Accepted) => "the output is right".to_owned(),
            (_, Some(ruling), Verdict::WrongAnswer) if !ruling.message.is_empty() => {
                ruling.message.clone()
            }
            (.., Verdict::WrongAnswer) => "the problem's judge rejects the output".to_owned(),
            (.., Verdict::RuntimeError) if let Some(cause) = cause() => cause.words,
            _ => self.describe_end(source),
        };
        let hint = match self.end {
            End::Exited(0) if is_compared => compare::hint(comparison, answer, stdout),
            End::Exited(1..)
                if is_compared
                    && !answer.is_empty()
                    && comparison.difference(answer, stdout).is_none() =>
            {
                Some(Diagnosis::OnlyExitCode)
            }
            _ => None,
        };
        RunSummary {
            message,
            input: Excerpt::new(&case.given.stdin),
            expected: Excerpt::new(answer),
            actual: Excerpt::new(stdout),
            is_one_of_many: problem.checker.is_some(),
            conversation: self.run.transcript.as_deref().map(Excerpt::new),
            stderr: both_ends(&source.in_own_names(&self.run.observation.stderr)),
            diff: difference.map_or(Vec::new(), |_| compare::diff(comparison, answer, stdout)),
            hint,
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
