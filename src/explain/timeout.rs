//! Tells the causes of a timeout apart: slow growth, an endless loop, or waiting.

use std::sync::Arc;

use super::Explanation;
use super::growth::{Stopwatch, Timing};
use super::search::{FailingRun, Search};
use crate::input::Recipe;
use crate::judge::{Failure, Origin, Suite, Verdict};
use crate::language::{JudgeError, Program, Runner};
use crate::sandbox::{Blob, End};

/// How many kinds of test are timed before giving up.
const RECIPES_TIMED: usize = 4;

/// No algorithm needs the whole time limit for an input of this many bytes or fewer, unless the
/// numbers in it are large.
const TINY: usize = 200;

pub fn explain(
    suite: &Suite,
    program: &Arc<Program>,
    failure: Failure,
) -> Result<Explanation, JudgeError> {
    let with_hint =
        |hint: &str| Explanation { hints: vec![hint.to_owned()], ..Explanation::default() };
    let is_idle = failure.trial.observation.end == End::IdleLimit;
    if suite.problem.interactor.is_some() {
        return Ok(with_hint(if is_idle {
            "the program and the judge were each waiting for the other: flush the output after each line, and read every reply"
        } else {
            "check that the program stops when the conversation is over"
        }));
    }
    if is_idle {
        return Ok(with_hint(
            "the program was waiting, not computing: remove any sleep or pause, and look for threads that wait for each other",
        ));
    }
    let format = suite.problem.source_of_inputs(failure.test.group);
    if let Some(mut stopwatch) = format.and_then(|format| Stopwatch::new(suite, format, program)) {
        for recipe in recipes(suite, failure.index).take(RECIPES_TIMED) {
            match stopwatch.explain(recipe)? {
                Timing::Explained(growth, hints) => {
                    return Ok(Explanation { growth, hints, ..Explanation::default() });
                }
                Timing::Abrupt => break,
                // Another kind of test may show the same slowness more clearly.
                Timing::Irregular | Timing::Fast => {}
            }
        }
    }
    // Growth is timed on inputs of its own, but a shrunk test would give the test away.
    if suite.is_concealed(failure.index) {
        return Ok(Explanation::default());
    }

    let first = FailingRun::from(failure);
    let failing_run = Search::new(suite, program, &first).smallest(first)?;
    let (mut runner, input) = (Runner::new(Arc::clone(program)), &failing_run.test.input);
    let allowance = suite.problem.allowance(failing_run.test.answer.len());
    let mut finishes = |input: &Blob, share: u32| {
        let observation =
            runner.run(&suite.toolbox, allowance.with_time(allowance.time / share), input)?;
        Ok::<_, JudgeError>(observation.ended_itself())
    };
    // The search gave up on each run early, so its result has yet to meet the real limit.
    if input.len() > TINY || failing_run.trial.verdict != Verdict::TimeLimit || finishes(input, 1)?
    {
        return Ok(with_hint(match format {
            Some(_) => {
                "the running time follows no steady curve as the input grows, so there is no estimate of its growth"
            }
            None => {
                "this problem declares no input to scale, so there is no estimate of the program's growth"
            }
        }));
    }
    let mut hint = "it does not finish even on this small input: look for a loop that never ends";
    for extra in ["0 ", "-1 ", "1\n"] {
        if finishes(&[input, extra.repeat(200).as_bytes(), b"\n"].concat().into(), 4)? {
            hint = "it is waiting for more input than there is: it finishes once more is added, so check where it stops reading";
            break;
        }
    }
    Ok(Explanation {
        hints: vec![hint.to_owned()],
        message: None,
        ..failing_run.present(suite, program)
    })
}

/// The failing test's own recipe, and then the others of full size, the most skewed first.
fn recipes(suite: &Suite, failing: usize) -> impl Iterator<Item = &Recipe> {
    let group = suite.planned(failing).group;
    let others = (0..suite.len())
        .rev()
        .filter(move |&index| index != failing && suite.planned(index).group == group);
    std::iter::once(failing).chain(others).filter_map(move |index| {
        match &suite.planned(index).origin {
            Origin::Declared(recipe) if index == failing || recipe.is_full_size() => {
                Some(&**recipe)
            }
            _ => None,
        }
    })
}
