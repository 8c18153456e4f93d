//! Grades one submission, whatever it holds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::assess::Effort;
use super::choose;
use super::evidence::{Choice, Evidence, PassedOver};
use super::graded::{Graded, nothing_handed_in, shown};
use crate::error::JudgeError;
use crate::submission::{Submission, SubmittedPrograms, Work};
use crate::suite::Suite;

pub fn grade(
    submission: &Submission,
    suite: Result<&Suite, &JudgeError>,
    effort: Effort,
) -> Graded {
    let (program, assessment) = match (&submission.work, suite) {
        (Work::Lost(reason), _) => (None, JudgeError::Lost(reason.clone()).into()),
        (Work::Found(submitted), Ok(suite)) => {
            let grade = || grade_found(submission, submitted, suite, effort);
            if let Ok(graded) = catch_unwind(AssertUnwindSafe(grade)) {
                return graded;
            }

            (submitted.candidates.first(), JudgeError::GradingPanicked.into())
        }
        (Work::Found(submitted), Err(error)) if submitted.strays.is_none() => {
            (submitted.candidates.first(), error.clone().into())
        }
        (work, _) => (None, nothing_handed_in(work.strays())),
    };
    let evidence = Evidence::gather(suite.ok(), program, None);
    Graded { evidence, ..Graded::new(submission, program, suite.ok(), assessment) }
}

fn grade_found(
    submission: &Submission,
    submitted: &SubmittedPrograms,
    suite: &Suite,
    effort: Effort,
) -> Graded {
    let Some(chosen) = choose::choose(suite, submitted, effort) else {
        let evidence = Evidence::gather(Some(suite), None, None);
        let assessment = nothing_handed_in(submission.work.strays());
        return Graded { evidence, ..Graded::new(submission, None, Some(suite), assessment) };
    };
    let program = &submitted.candidates[chosen.index];
    let mut evidence = Evidence::gather(Some(suite), Some(program), chosen.attempt.source.as_ref());
    if submitted.candidates.len() > 1 || submitted.strays.is_some() {
        let passed_over = chosen.passed_over.iter().map(|&(index, reason)| PassedOver {
            start: shown(&submitted.candidates[index].start),
            reason: reason.to_owned(),
        });
        evidence.choice = Some(Choice {
            start: shown(&program.start),
            is_named: submitted.strays.is_none(),
            passed_over: passed_over.collect(),
        });
    }
    let assessment = chosen.attempt.assessment;
    Graded { evidence, ..Graded::new(submission, Some(program), Some(suite), assessment) }
}
