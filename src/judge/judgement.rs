//! What judging one program comes to.

use serde::{Deserialize, Serialize};

use super::{RunSummary, Verdict};
use crate::diagnosis::Diagnosis;
use crate::error::JudgeError;
use crate::language::Rejection;
use crate::text;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    /// That of the first failing test, in the problem's fixed order.
    pub verdict: Verdict,
    /// `None` for a judge error, which is not a zero.
    pub score: Option<f64>,
    pub message: String,
    /// In order. A group's tests after its first failure are left out.
    pub tests: Vec<TestSummary>,
    pub groups: Vec<GroupResult>,
    /// The first failing test, unless it is hidden.
    pub failure: Option<RunSummary>,
    pub rejection: Option<Rejection>,
    /// What the author wrote for the group of the first failing test, or a word on absent groups.
    pub group_hint: Option<Diagnosis>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestSummary {
    pub name: Box<str>,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub memory_kib: u64,
    /// It is one of `[[cases]]`, and so in the checklist.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_case: bool,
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

impl Judgement {
    /// The named cases, every one of which is run.
    pub fn checklist(&self) -> impl Iterator<Item = &TestSummary> {
        self.tests.iter().filter(|test| test.is_case)
    }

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
        Self::untested(Verdict::JudgeError, error.to_string())
    }
}
