//! Tells the causes of a timeout apart: slow growth, an endless loop, or waiting.

use std::sync::Arc;

use super::Explanation;
use super::growth::{Stopwatch, Timing};
use super::search::{Search, Specimen};
use crate::input::Recipe;
use crate::judge::{Failure, Origin, Suite, Test, Verdict};
use crate::language::{Program, Runner, Trouble};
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
    test: &Test,
) -> Result<Explanation, Trouble> {
    let with_hint =
        |hint: &str| Explanation { hints: vec![hint.to_owned()], ..Explanation::default() };
    if failure.trial.outcome.end == End::IdleLimit {
        return Ok(with_hint(
            "the program was waiting, not computing: remove any sleep or pause, and look for threads that wait for each other",
        ));
    }
    let format = suite.problem.source_of_inputs(suite.planned(failure.index).group);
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

    let specimen =
        Search::new(suite, program, &failure).smallest(Specimen::of_test(test, failure.trial)?)?;
    let mut runner = Runner::new(Arc::clone(program));
    let allowance = suite.problem.allowance(specimen.answer.len());
    let mut finishes = |input: &[u8], share: u32| {
        let outcome = runner.run(
            &suite.toolbox,
            allowance.with_time(allowance.time / share),
            &Blob::new(input)?,
        )?;
        Ok::<_, Trouble>(outcome.ended_itself())
    };
    // The search gave up on each run early, so its result has yet to meet the real limit.
    if specimen.input.len() > TINY
        || specimen.trial.verdict != Verdict::TimeLimit
        || finishes(&specimen.input, 1)?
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
        if finishes(&[&specimen.input[..], extra.repeat(200).as_bytes(), b"\n"].concat(), 4)? {
            hint = "it is waiting for more input than there is: it finishes once more is added, so check where it stops reading";
            break;
        }
    }
    Ok(Explanation {
        hints: vec![hint.to_owned()],
        message: None,
        ..specimen.present(suite, program)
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
