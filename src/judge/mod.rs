//! Runs a built program on a problem's tests and scores it. Knows nothing of terminals.

mod cache;
mod dialogue;
mod lanes;
mod make;
mod plan;
mod program;
mod referee;
mod result;
mod run_summary;
mod score;
mod suite;
mod testlib;
mod trial;

use std::sync::Arc;

use crate::language::{JudgeError, Program, Rejection};
use crate::text;

pub use cache::{Mark, ResultCache};
pub use plan::Origin;
pub use result::{Excerpt, GroupResult, Judgement, RunSummary, TestResult, Verdict};
pub use score::rounded;
pub use suite::{Suite, Test};
pub use trial::{NEAR, Trial, judge as judge_one};

/// A test by its index in the suite, and how the program did on it.
pub struct Failure {
    pub index: usize,
    pub test: Test,
    pub trial: Trial,
}

pub enum FirstFailure {
    Run(Box<Failure>),
    /// The ledger knew of it, by this index.
    Remembered(usize),
}

/// Told of a check's progress, from any thread.
pub trait Watcher: Sync {
    /// One more test is done, of this many.
    fn tested(&self, total: usize);
    /// A test has failed. It may not turn out to be the first, and there is no score yet.
    fn failing(&self, judgement: Judgement);
}

/// How a program's tests are run. No field changes the verdict or the score.
#[derive(Clone, Copy)]
pub struct RunOptions<'a> {
    /// How many tests run at once.
    pub lanes: usize,
    /// Every test runs, even after a failure that settles its group.
    pub is_thorough: bool,
    pub watcher: Option<&'a dyn Watcher>,
}

impl RunOptions<'_> {
    fn ends_group(&self, suite: &Suite, index: usize, mark: &Mark) -> bool {
        let group = &suite.problem.groups[suite.planned(index).group];
        mark.verdict != Verdict::Accepted && !group.per_test && !self.is_thorough
    }
}

pub fn judge(
    suite: &Suite,
    program: &Arc<Program>,
    options: RunOptions,
    cache: &mut ResultCache,
) -> Result<(Judgement, Option<FirstFailure>), JudgeError> {
    let findings = lanes::run(suite, program, options, cache);
    let (mut marks, mut is_open) = (Vec::new(), vec![true; suite.problem.groups.len()]);
    for (index, mark) in findings.marks {
        let planned = suite.planned(index);
        if is_open[planned.group] {
            let mark = mark.map_err(|error| suite.conceal(index, error))?;
            is_open[planned.group] = !options.ends_group(suite, index, &mark);
            cache.note(planned.key, mark);
            marks.push((index, mark));
        }
    }
    let first = marks.iter().find(|(_, mark)| mark.verdict != Verdict::Accepted);
    let (mut judgement, failure) = match (first, findings.failure) {
        (None, _) => (
            Judgement::untested(
                Verdict::Accepted,
                format!("passed {}", text::count(marks.len(), "test")),
            ),
            None,
        ),
        (Some(&(index, _)), Some(failure)) if failure.index == index => {
            let judgement = failure.judgement(suite, program);
            if judgement.verdict == Verdict::CompileError {
                return Ok((judgement, None));
            }
            if let Some(run_summary) = &judgement.failure {
                cache.note_run_summary(suite.planned(index).key, run_summary.clone());
            }
            (judgement, Some(FirstFailure::Run(Box::new(failure))))
        }
        (Some(&(index, mark)), _) => {
            let key = suite.planned(index).key;
            let Some(run_summary) = cache.run_summary(key) else {
                cache.forget(key);
                return judge(suite, program, options, cache);
            };
            (of_failure(suite, index, mark, run_summary), Some(FirstFailure::Remembered(index)))
        }
    };
    judgement.groups = score::groups(suite, &marks)?;
    let score = rounded(judgement.groups.iter().map(|group| group.score).sum());
    if failure.is_none() && score < rounded(suite.problem.max_score()) {
        judgement.message += ", for part of the points";
    }
    if failure.is_none() && suite.problem.hidden_points > 0.0 {
        let points = text::show_points(suite.problem.hidden_points);
        judgement.group_hint = Some(format!(
            "{points} more points are on hidden tests, which this pack does not hold"
        ));
    }
    let tests = marks.iter().map(|&(index, mark)| mark.named(suite.shown_name(index))).collect();
    Ok((Judgement { score: Some(score), tests, ..judgement }, failure))
}

impl Failure {
    /// What this failure alone says: no score, and only its own test.
    fn judgement(&self, suite: &Suite, program: &Program) -> Judgement {
        let (source, trial) = (&program.source, &self.trial);
        if trial.verdict == Verdict::RuntimeError
            && !suite.is_concealed(self.index)
            && let Some(message) = source.language.errors().missing_entry(&trial.observation.stderr)
        {
            return Rejection { message, log: String::new(), location: None }.into();
        }
        of_failure(
            suite,
            self.index,
            Mark::new(trial),
            trial.run_summary(&suite.problem, source, &self.test),
        )
    }
}

/// Nothing of a hidden test gets past this: even a crash's message may quote the input.
fn of_failure(suite: &Suite, index: usize, mark: Mark, run_summary: RunSummary) -> Judgement {
    let failure = (!suite.is_concealed(index)).then_some(run_summary);
    let message = failure.as_ref().map_or_else(
        || format!("{} on a hidden test", mark.verdict.names().1),
        |run_summary| run_summary.message.clone(),
    );
    Judgement {
        score: None,
        tests: vec![mark.named(suite.shown_name(index))],
        failure,
        group_hint: suite.problem.groups[suite.planned(index).group].hint.clone(),
        ..Judgement::untested(mark.verdict, message)
    }
}
