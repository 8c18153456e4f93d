//! Takes one submission from its files to its result, through the cache.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::explain::{self, Explanation};
use crate::judge::{
    self, FirstFailure, Judgement, Mark, Origin, ResultCache, RunOptions, Suite, Verdict,
};
use crate::language::{BuildError, BuildKind, JudgeError, Program, Runner, Source};
use crate::sandbox::{Blob, Cancel};
use crate::store::Key;
use crate::submission::{Candidate, SubmittedPrograms};

#[derive(Serialize, Deserialize)]
pub struct Assessment {
    pub judgement: Judgement,
    pub explanation: Explanation,
}

impl<T: Into<Judgement>> From<T> for Assessment {
    fn from(judgement: T) -> Self {
        Self { judgement: judgement.into(), explanation: Explanation::default() }
    }
}

/// Every reading of every program that could be the student's, the likeliest first.
pub fn sources<'a>(
    suite: &'a Suite,
    submitted: &'a SubmittedPrograms,
) -> impl Iterator<Item = (&'a Candidate, Result<Source, BuildError>)> {
    submitted.candidates.iter().flat_map(|candidate| {
        let (_, sources) = suite.problem.readings_of(&candidate.language, &candidate.files);
        sources.map(move |source| (candidate, source))
    })
}

/// Covers all that a program's result on one test depends on, besides that test.
pub fn program_key(suite: &Suite, source: &Source) -> Result<Key, JudgeError> {
    Ok(suite.toolbox.key(&source.language)?.and(source.key()).and(suite.rules_key()))
}

/// A build that fails with the problem's own right program too is not the student's fault.
fn build(suite: &Suite, source: &Source) -> Result<Arc<Program>, BuildError> {
    let (built, language) = (suite.toolbox.build(source, BuildKind::Normal), &source.language);
    if let Err(BuildError::Rejected(_)) = &built
        && suite.problem.supplied.contains_key(&language.id)
        && let Some(witness) = suite.problem.witness(language)
        && let Err(error) = suite.toolbox.build(&witness, BuildKind::Normal)
    {
        let what =
            format!("the problem's {} files do not build even with a right program", language.name);
        return Err(error.into_judge_error().during(what).into());
    }
    built
}

fn settle(result: Result<Assessment, BuildError>, explain: bool) -> Assessment {
    match result {
        Ok(assessment) => assessment,
        Err(BuildError::Judge(error)) => error.into(),
        Err(BuildError::Rejected(rejection)) => {
            let explanation = Explanation {
                location: rejection.location.clone().filter(|_| explain),
                ..Explanation::default()
            };
            Assessment { explanation, ..rejection.into() }
        }
    }
}

/// Told of a check's progress, from any thread.
pub trait Watcher: judge::Watcher {
    /// The verdict is final and its input is shrunk, but its cause is still being looked for.
    fn shrunk(&self, assessment: Assessment);
}

/// How one submission is worked on.
#[derive(Clone, Copy)]
pub struct Effort<'a> {
    pub explain: bool,
    /// How many cores it may use.
    pub lanes: usize,
    pub cancel: &'a Cancel,
    pub watcher: Option<&'a dyn Watcher>,
}

impl Effort<'_> {
    /// For a program that may not turn out to be the one that is graded.
    pub fn quiet(self) -> Self {
        Self { explain: false, watcher: None, ..self }
    }
}

pub fn assess(suite: &Suite, source: Result<&Source, BuildError>, effort: Effort) -> Assessment {
    let store = &suite.toolbox.store;
    let attempt = || {
        let source = source?;
        let own_key = program_key(suite, source)?;
        let key = own_key.and(suite.problem.key).and(format!("{} {}", suite.seed, effort.explain));
        // Of several copies of one program, the first is judged and the others wait for that.
        store.one_at_a_time(own_key, || {
            if let Some(assessment) = store.get_json(key) {
                return Ok(assessment);
            }
            let (assessment, is_whole) = match build(suite, source) {
                Ok(program) => judge_and_explain(suite, &program, own_key, effort)?,
                Err(rejected @ BuildError::Rejected(_)) => {
                    (settle(Err(rejected), effort.explain), true)
                }
                Err(error) => return Err(error),
            };
            // A step that was cut short may have passed for one that found nothing.
            if is_whole && !effort.cancel.is_cancelled() {
                store.put_json(key, &assessment);
            }
            Ok(assessment)
        })
    };
    settle(attempt(), effort.explain)
}

/// Also says whether nothing is missing from the result. `key` covers the program and the rules.
fn judge_and_explain(
    suite: &Suite,
    program: &Arc<Program>,
    key: Key,
    effort: Effort,
) -> Result<(Assessment, bool), JudgeError> {
    let (store, Effort { explain, lanes, cancel, watcher }) = (&suite.toolbox.store, effort);
    let options =
        RunOptions { lanes, is_thorough: false, watcher: watcher.map(|watcher| watcher as _) };
    let explanation_key = |index: usize| {
        let problem = &suite.problem;
        let key =
            key.and(suite.planned(index).key).and(format!("{} {:?}", suite.seed, problem.input));
        // Without a format to make inputs from, the other tests are searched.
        if problem.generates { key } else { key.and(problem.key) }
    };
    let mut cache: ResultCache = store.get_json(key).unwrap_or_default();
    let (judgement, explanation) = loop {
        let (judgement, failure) = judge::judge(suite, program, options, &mut cache)?;
        let explanation = match failure.filter(|_| explain) {
            None => Ok(Explanation::default()),
            Some(FirstFailure::Remembered(index)) => match store.get_json(explanation_key(index)) {
                Some(explanation) => Ok(explanation),
                None => {
                    cache.forget(suite.planned(index).key);
                    continue;
                }
            },
            Some(FirstFailure::Run(failure)) => {
                let shrunk = |explanation: &Explanation| {
                    let interim = || Assessment {
                        judgement: judgement.clone(),
                        explanation: explanation.clone(),
                    };
                    watcher.inspect(|watcher| watcher.shrunk(interim()));
                };
                let key = explanation_key(failure.index);
                explain::explain(suite, program, *failure, lanes > 1, &shrunk).inspect(
                    |explanation| {
                        if !cancel.is_cancelled() {
                            store.put_json(key, explanation);
                        }
                    },
                )
            }
        };
        break (judgement, explanation);
    };
    store.put_json(key, &cache);
    let is_whole = explanation.is_ok();
    // The verdict stands without it.
    let mut explanation = explanation.unwrap_or_else(|error| Explanation {
        hints: vec![format!("no explanation could be made: {error}")],
        ..Explanation::default()
    });
    if judgement.verdict != Verdict::Accepted {
        explanation.hints.splice(..0, explain::redirection_hint(&program.source));
    }
    Ok((Assessment { judgement, explanation }, is_whole))
}

/// Runs a program on the one input of `suite`, and keeps both outputs to show.
pub fn try_input(suite: &Suite, source: Result<Source, BuildError>) -> Assessment {
    let attempt = || {
        let program = build(suite, &source?)?;
        let test = match (suite.test(0), &suite.planned(0).origin) {
            (Err(_), Origin::Given(input))
                if suite.problem.ladder.is_some() && suite.problem.checker.is_none() =>
            {
                return Ok(show_output(suite, &program, input)?);
            }
            (test, _) => test?.expect("a given input exists"),
        };
        let trial = judge::judge_one(suite, &mut Runner::new(program.clone()), &test)?;
        let result = Mark::new(&trial).named(&suite.planned(0).name);
        let run_summary = trial.run_summary(&suite.problem, &program.source, &test);
        let score =
            Some(if trial.verdict == Verdict::Accepted { suite.problem.max_score() } else { 0.0 });
        let untested = Judgement::untested(trial.verdict, run_summary.message.clone());
        let judgement =
            Judgement { score, tests: vec![result], failure: Some(run_summary), ..untested };
        Ok(Assessment {
            judgement,
            explanation: explain::explain_given(suite, &program, test, trial)?,
        })
    };
    settle(attempt(), true)
}

/// Where no answer is known, a crash is still a crash, but an output can only be shown.
fn show_output(
    suite: &Suite,
    program: &Arc<Program>,
    input: &Blob,
) -> Result<Assessment, JudgeError> {
    let test = judge::Test::new(input.clone(), Blob::default(), 0);
    let trial = judge::judge_one(suite, &mut Runner::new(Arc::clone(program)), &test)?;
    let run_summary = trial.run_summary(&suite.problem, &program.source, &test);
    let untested = match trial.observation.succeeded() {
        true => JudgeError(
            "this pack has no answer to that input, so the output is only shown".to_owned(),
        )
        .into(),
        false => Judgement::untested(trial.verdict, run_summary.message.clone()),
    };
    let expected = judge::Excerpt::new("⟨unknown⟩".as_bytes());
    let failure = Some(judge::RunSummary { expected, diff: Vec::new(), hint: None, ..run_summary });
    Ok(Judgement { failure, ..untested }.into())
}
