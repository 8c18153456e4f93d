//! Takes one submission from its files to its result, through the cache.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::explain::{self, Explanation};
use crate::judge::{self, Judgement, Pace, Suite, TestResult, Verdict};
use crate::language::{Flavour, Runner, Source, Trouble, Unbuilt};
use crate::sandbox::Cancel;
use crate::submission::Handed;

/// Another build of the grader may judge or explain differently.
static GRADER: LazyLock<String> = LazyLock::new(|| {
    let executable = std::env::current_exe().and_then(|path| path.metadata()).ok();
    format!(
        "{} {:?}",
        env!("CARGO_PKG_VERSION"),
        executable.map(|file| (file.len(), file.modified().ok()))
    )
});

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

fn load(handed: &Handed) -> Result<Source, Unbuilt> {
    Source::load(handed.language.clone(), &handed.files)
}

fn settle(result: Result<Assessment, Unbuilt>, explain: bool) -> Assessment {
    match result {
        Ok(assessment) => assessment,
        Err(Unbuilt::Trouble(trouble)) => trouble.into(),
        Err(Unbuilt::Rejected(rejection)) => {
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

pub fn assess(suite: &Suite, handed: &Handed, effort: Effort) -> Assessment {
    let (toolbox, Effort { explain, lanes, cancel, watcher }) = (&suite.toolbox, effort);
    let attempt = || {
        let mut source = load(handed)?;
        source.cancel = cancel.clone();
        let setting = format!("{} {} {explain}", *GRADER, suite.seed);
        let key =
            toolbox.key(&source.language)?.and(source.key()).and(suite.problem.key).and(setting);
        if let Some(assessment) = toolbox.store.get_json(key) {
            return Ok(assessment);
        }
        let program = toolbox.build(&source, Flavour::Normal)?;
        let (judgement, failure) = judge::judge(
            suite,
            &program,
            Pace { lanes, watcher: watcher.map(|watcher| watcher as _) },
        )?;
        let shrunk = |explanation: &Explanation| {
            watcher.inspect(|watcher| {
                watcher.shrunk(Assessment {
                    judgement: judgement.clone(),
                    explanation: explanation.clone(),
                })
            });
        };
        let explanation = failure
            .filter(|_| explain)
            .map(|failure| explain::explain(suite, &program, failure, lanes > 1, &shrunk));
        let mut assessment = Assessment::from(judgement);
        match explanation.transpose() {
            // A step that was cut short may have passed for one that found nothing.
            Ok(_) if cancel.is_cancelled() => {}
            Ok(explanation) => {
                assessment.explanation = explanation.unwrap_or_default();
                toolbox.store.put_json(key, &assessment);
            }
            // The verdict stands without it.
            Err(Trouble(trouble)) => assessment
                .explanation
                .hints
                .push(format!("no explanation could be made: {trouble}")),
        }
        Ok(assessment)
    };
    settle(attempt(), explain)
}

/// Runs a program on the one input of `suite`, and keeps both outputs to show.
pub fn try_input(suite: &Suite, handed: &Handed) -> Assessment {
    let attempt = || {
        let program = suite.toolbox.build(&load(handed)?, Flavour::Normal)?;
        let test = suite.test(0)?.expect("a given input exists");
        let trial = judge::judge_one(suite, &mut Runner::new(program.clone()), test)?;
        let result = TestResult::new(suite.planned(0).name.as_str(), &trial);
        let exhibit = trial.exhibit(
            &suite.problem,
            &program.source,
            &test.input.read().map_err(Trouble::from)?,
            &test.answer,
        );
        let score =
            Some(if trial.verdict == Verdict::Accepted { suite.problem.max_score() } else { 0.0 });
        let untested = Judgement::untested(trial.verdict, exhibit.message.clone());
        let judgement =
            Judgement { score, tests: vec![result], failure: Some(exhibit), ..untested };
        Ok(Assessment {
            judgement,
            explanation: explain::explain_given(suite, &program, test, trial)?,
        })
    };
    settle(attempt(), true)
}
