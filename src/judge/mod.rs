//! Runs a built program on a problem's tests and scores it. Knows nothing of terminals.

mod plan;
mod reference;
mod result;
mod suite;
mod trial;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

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
    /// Kept only for a failure.
    trial: Option<Trial>,
}

/// Runs up to `lanes` tests at once. The result is the same for any number of lanes.
pub fn judge(
    suite: &Suite,
    program: &Arc<Program>,
    lanes: usize,
) -> Result<(Judgement, Option<Failure>), Trouble> {
    let groups = &suite.problem.groups;
    let mut findings = run_tests(suite, program, lanes);
    findings.sort_by_key(|finding| finding.index);

    let (mut tests, mut first_failure) = (Vec::with_capacity(findings.len()), None);
    let mut passed = vec![true; groups.len()];
    for Finding { index, result, trial } in findings {
        // A lane may have run past a group's first failure before it was known.
        let group = suite.planned(index).group;
        if passed[group] {
            tests.push(result?);
            passed[group] = trial.is_none();
            first_failure = first_failure.or(trial.map(|trial| Failure { index, trial }));
        }
    }
    let score = groups
        .iter()
        .zip(passed)
        .filter(|(_, passed)| *passed)
        .fold(0.0, |score, (group, _)| score + group.points);
    let message = format!("passed {}", text::count(tests.len(), "test"));
    let mut judgement =
        Judgement { score: Some(score), tests, ..Judgement::untested(Verdict::Accepted, message) };

    if let Some(Failure { index, trial }) = &first_failure {
        let source = &program.source;
        if let Some(message) = source
            .language
            .errors()
            .missing_entry(&trial.outcome.stderr)
            .filter(|_| trial.verdict == Verdict::RuntimeError)
        {
            return Ok((Rejection { message, log: String::new(), location: None }.into(), None));
        }
        let test = suite.test(*index)?.expect("a test that failed exists");
        let exhibit = trial.exhibit(&suite.problem, source, &test.input.read()?, &test.answer);
        (judgement.verdict, judgement.message) = (trial.verdict, exhibit.message.clone());
        judgement.failure = Some(exhibit);
        judgement.group_hint = groups[suite.planned(*index).group].hint.clone();
    }
    Ok((judgement, first_failure))
}

fn run_tests(suite: &Suite, program: &Arc<Program>, lanes: usize) -> Vec<Finding> {
    let next = AtomicUsize::new(0);
    let first_failures: Vec<_> =
        suite.problem.groups.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
    let findings = Mutex::new(Vec::new());
    let lane = || {
        let mut runner = Runner::new(Arc::clone(program));
        for index in std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&index| index < suite.len())
        {
            let first_failure = &first_failures[suite.planned(index).group];
            if index < first_failure.load(Relaxed)
                && let Some(finding) = run_test(suite, &mut runner, index)
            {
                if finding.result.is_err() || finding.trial.is_some() {
                    first_failure.fetch_min(index, Relaxed);
                }
                lock(&findings).push(finding);
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..lanes.min(suite.len()) {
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
    Some(Finding {
        index,
        result,
        trial: trial.ok().filter(|trial| trial.verdict != Verdict::Accepted),
    })
}
