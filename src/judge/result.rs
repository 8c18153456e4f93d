//! What judging one program comes to.

use serde::{Deserialize, Serialize};

use crate::compare::Row;
use crate::language::{JudgeError, Rejection};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    #[serde(rename = "MISSING")]
    Missing,
    #[serde(rename = "JE")]
    JudgeError,
}

impl Verdict {
    /// Its code, and that code in words.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Verdict::Accepted => ("AC", "accepted"),
            Verdict::WrongAnswer => ("WA", "wrong answer"),
            Verdict::TimeLimit => ("TLE", "time limit exceeded"),
            Verdict::MemoryLimit => ("MLE", "memory limit exceeded"),
            Verdict::OutputLimit => ("OLE", "output limit exceeded"),
            Verdict::RuntimeError => ("RE", "runtime error"),
            Verdict::CompileError => ("CE", "compile error"),
            Verdict::Missing => ("MISSING", "nothing was handed in"),
            Verdict::JudgeError => ("JE", "not graded, through no fault of the program"),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    /// That of the first failing test, in the problem's fixed order.
    pub verdict: Verdict,
    /// `None` for a judge error, which is not a zero.
    pub score: Option<f64>,
    pub message: String,
    /// In order. A group's tests after its first failure are left out.
    pub tests: Vec<TestResult>,
    pub groups: Vec<GroupResult>,
    /// The first failing test, unless it is hidden.
    pub failure: Option<RunSummary>,
    pub rejection: Option<Rejection>,
    /// What the author wrote for the group of the first failing test, or a word on absent groups.
    pub group_hint: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    pub name: Box<str>,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub memory_kib: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    /// `None` for the one group of a problem that declares none.
    pub name: Option<String>,
    pub verdict: Verdict,
    #[serde(serialize_with = "text::whole_if_so")]
    pub score: f64,
    #[serde(serialize_with = "text::whole_if_so")]
    pub points: f64,
    pub hidden: bool,
}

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
    pub hint: Option<String>,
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

impl Judgement {
    /// For a program that was never run.
    pub fn untested(verdict: Verdict, message: String) -> Self {
        let score = (verdict != Verdict::JudgeError).then_some(0.0);
        Self {
            verdict,
            score,
            message,
            tests: Vec::new(),
            groups: Vec::new(),
            failure: None,
            rejection: None,
            group_hint: None,
        }
    }
}

impl From<Rejection> for Judgement {
    fn from(rejection: Rejection) -> Self {
        let place = rejection
            .location
            .as_ref()
            .map_or(String::new(), |location| format!("line {}: ", location.line));
        let message = format!("{place}{}", rejection.message);
        Self { rejection: Some(rejection), ..Self::untested(Verdict::CompileError, message) }
    }
}

impl From<JudgeError> for Judgement {
    fn from(error: JudgeError) -> Self {
        Self::untested(Verdict::JudgeError, error.0)
    }
}
