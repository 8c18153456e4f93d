//! The only place where a run becomes a verdict. Nothing here runs or reads anything.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::calls::{Answered, Fault};
use crate::case::{Expected, Mismatch};
use crate::compare::Comparison;
use crate::harness::Run;
use crate::referee::Ruling;
use crate::sandbox::End;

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

/// It ended by itself, but only after the time limit.
pub fn is_late(run: &Run, time_limit: Duration) -> bool {
    run.observation.cpu > time_limit && matches!(run.end, End::Exited(_) | End::Signaled(_))
}

/// How the run counts as having ended.
pub fn counted_end(expected: &Expected, run: &Run, time_limit: Duration) -> End {
    let is_rejected = run.ruling.as_ref().is_some_and(|ruling| !ruling.is_right);
    let is_too_slow = run.end == End::CpuLimit || (is_late(run, time_limit) && !is_rejected);
    if !is_too_slow {
        return run.end.clone();
    }
    // Printing without end is one fault, whichever limit a language's speed reaches first.
    if run.observation.stdout.len() > 4 * expected.stdout.len() + (64 << 10) {
        End::OutputLimit
    } else {
        End::CpuLimit
    }
}

/// The exit code of a run whose results are worth looking at.
pub fn normal_exit(expected: &Expected, run: &Run, end: &End) -> Option<i32> {
    match *end {
        End::Exited(code) if code == 0 || (expected.exit.is_some() && !run.has_crashed) => {
            Some(code)
        }
        _ => None,
    }
}

/// `ruling` is that of a checker or an interactor, which takes the place of comparing the output.
pub fn mismatch<'a>(
    expected: &'a Expected,
    comparison: &Comparison,
    run: &'a Run,
    exit: i32,
    ruling: Option<&Ruling>,
) -> Option<Mismatch<'a>> {
    let is_output_right = match ruling {
        Some(ruling) => ruling.is_right,
        None => expected.accepts_output(comparison, &run.answer),
    };
    expected.mismatch(comparison, &run.observation, exit, is_output_right)
}

/// A call that went wrong comes before whatever ended the run later.
pub fn decide_calls(expected: &Answered, run: &Run, end: &End, fault: Option<Fault>) -> Verdict {
    match (fault, end) {
        (Some(Fault::Raised), _) => Verdict::RuntimeError,
        (Some(_), _) => Verdict::WrongAnswer,
        (None, End::Exited(0)) if run.calls.outcomes.len() == expected.answers.len() => {
            Verdict::Accepted
        }
        (None, _) => of_abnormal_end(end),
    }
}

pub fn decide(
    expected: &Expected,
    comparison: &Comparison,
    run: &Run,
    end: &End,
    ruling: Option<&Ruling>,
) -> Verdict {
    if let Some(exit) = normal_exit(expected, run, end) {
        return match mismatch(expected, comparison, run, exit, ruling) {
            None => Verdict::Accepted,
            Some(_) => Verdict::WrongAnswer,
        };
    }
    of_abnormal_end(end)
}

pub fn of_abnormal_end(end: &End) -> Verdict {
    match end {
        End::Exited(_) | End::Signaled(_) | End::TaskLimit => Verdict::RuntimeError,
        End::CpuLimit | End::IdleLimit => Verdict::TimeLimit,
        End::MemoryLimit => Verdict::MemoryLimit,
        End::OutputLimit | End::ScratchLimit => Verdict::OutputLimit,
        End::NotStarted(_) | End::Stopped => Verdict::JudgeError,
    }
}
