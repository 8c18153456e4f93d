//! Runs a built program on a problem's tests and scores it. Knows nothing of terminals.

mod plan;
mod reference;
mod result;
mod suite;
mod trial;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once};

use crate::language::{Program, Rejection, Runner, Trouble};
use crate::memo::lock;
use crate::text;

pub use plan::Origin;
pub use result::{Excerpt, Exhibit, Judgement, TestResult, Verdict};
pub use suite::{Suite, Test};
pub use trial::{Trial, judge as judge_one};

/// A test by its index in the suite, and how the program did on it.
pub struct Failure {
    pub index: usize,
    pub trial: Trial,
}

/// What one lane found out about one test.
struct Finding {
    index: usize,
    result: Result<TestResult, Trouble>,
    failure: Option<Failure>,
}

/// Told of a check's progress, from any thread.
pub trait Watcher: Sync {
    /// One more test is done, of this many.
    fn tested(&self, total: usize);
    /// A test has failed. It may not turn out to be the first, and there is no score yet.
    fn failing(&self, judgement: Judgement);
}

/// How a program's tests are run. Neither field changes the result.
#[derive(Clone, Copy)]
pub struct Pace<'a> {
    /// How many tests run at once.
    pub lanes: usize,
    pub watcher: Option<&'a dyn Watcher>,
}

pub fn judge(
    suite: &Suite,
    program: &Arc<Program>,
    pace: Pace,
) -> Result<(Judgement, Option<Failure>), Trouble> {
    let groups = &suite.problem.groups;
    let mut findings = run_tests(suite, program, pace);
    findings.sort_by_key(|finding| finding.index);

    let (mut tests, mut first_failure) = (Vec::with_capacity(findings.len()), None);
    let mut passed = vec![true; groups.len()];
    for Finding { index, result, failure } in findings {
        // A test past a group's first failure may have run before that was known.
        let group = suite.planned(index).group;
        if passed[group] {
            tests.push(result?);
            passed[group] = failure.is_none();
            first_failure = first_failure.or(failure);
        }
    }
    let judgement = match &first_failure {
        Some(failure) => failure.judgement(suite, program)?,
        None => Judgement::untested(
            Verdict::Accepted,
            format!("passed {}", text::count(tests.len(), "test")),
        ),
    };
    if judgement.verdict == Verdict::CompileError {
        return Ok((judgement, None));
    }
    let points =
        groups.iter().zip(passed).filter(|(_, passed)| *passed).map(|(group, _)| group.points);
    Ok((
        Judgement { score: Some(points.fold(0.0, |sum, points| sum + points)), tests, ..judgement },
        first_failure,
    ))
}

impl Failure {
    /// What this failure alone says: no score, and only its own test.
    fn judgement(&self, suite: &Suite, program: &Program) -> Result<Judgement, Trouble> {
        let (source, trial, planned) = (&program.source, &self.trial, suite.planned(self.index));
        if trial.verdict == Verdict::RuntimeError
            && let Some(message) = source.language.errors().missing_entry(&trial.outcome.stderr)
        {
            return Ok(Rejection { message, log: String::new(), location: None }.into());
        }
        let test = suite.test(self.index)?.expect("a test that failed exists");
        let exhibit = trial.exhibit(&suite.problem, source, &test.input.read()?, &test.answer);
        Ok(Judgement {
            verdict: trial.verdict,
            score: None,
            message: exhibit.message.clone(),
            tests: vec![TestResult::new(&planned.name, trial)],
            failure: Some(exhibit),
            rejection: None,
            group_hint: suite.problem.groups[planned.group].hint.clone(),
        })
    }
}

fn run_tests(suite: &Suite, program: &Arc<Program>, pace: Pace) -> Vec<Finding> {
    // Someone who is watching hears of a failure sooner if the large files wait their turn.
    let mut order: Vec<usize> = (0..suite.len()).collect();
    if pace.watcher.is_some() {
        order.sort_by_cached_key(|&index| suite.planned(index).is_large(&suite.problem));
    }
    let next = AtomicUsize::new(0);
    let first_failures: Vec<_> =
        suite.problem.groups.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
    let (findings, announced) = (Mutex::new(Vec::new()), Once::new());
    let lane = || {
        let mut runner = Runner::new(Arc::clone(program));
        while let Some(&index) = order.get(next.fetch_add(1, Relaxed)) {
            let first_failure = &first_failures[suite.planned(index).group];
            let is_needed = index < first_failure.load(Relaxed);
            let Some(finding) = is_needed.then(|| run_test(suite, &mut runner, index)).flatten()
            else {
                continue;
            };
            if finding.result.is_err() || finding.failure.is_some() {
                first_failure.fetch_min(index, Relaxed);
            }
            if let Some(watcher) = pace.watcher {
                watcher.tested(order.len());
                if let Some(failure) = &finding.failure {
                    announced.call_once(|| {
                        failure
                            .judgement(suite, program)
                            .into_iter()
                            .for_each(|judgement| watcher.failing(judgement))
                    });
                }
            }
            lock(&findings).push(finding);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..pace.lanes.min(suite.len()) {
            scope.spawn(lane);
        }
        lane();
    });
    std::mem::take(&mut lock(&findings))
}

fn run_test(suite: &Suite, runner: &mut Runner, index: usize) -> Option<Finding> {
    let trial = suite.test(index).transpose()?.and_then(|test| judge_one(suite, runner, test));
    let result = trial
        .as_ref()
        .map_err(Trouble::clone)
        .map(|trial| TestResult::new(&suite.planned(index).name, trial));
    let failure = trial
        .ok()
        .filter(|trial| trial.verdict != Verdict::Accepted)
        .map(|trial| Failure { index, trial });
    Some(Finding { index, result, failure })
}
