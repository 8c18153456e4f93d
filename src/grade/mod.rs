//! Grades many submissions at once. tokio hands out the work and gathers the results; the work
//! itself blocks, so it runs on threads of its own.

mod choose;
mod desk;
mod evidence;
mod mistakes;
mod one;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::UnboundedSender;
use tokio::task::{JoinError, JoinSet};

use crate::explain::Explanation;
use crate::judge::{Judgement, Suite, Verdict};
use crate::language::{JudgeError, Toolbox};
use crate::problem::{Broken, Course};
use crate::sandbox::{Cancel, Isolation};
use crate::submission::{Candidate, Receipt, Submission, SubmittedPrograms, Work};
use crate::text;
use one::{Assessment, Effort};

pub use desk::{Checked, Desk, News};
use evidence::PassedOver;

pub use evidence::{Choice, Evidence};
pub use mistakes::{CommonMistake, common_mistakes};

#[derive(Clone, Copy)]
pub struct Options {
    pub jobs: usize,
    pub seed: u64,
    pub explain: bool,
}

pub struct Batch {
    pub course: Course,
    pub toolbox: Arc<Toolbox>,
    pub submissions: Vec<Submission>,
    pub options: Options,
}

/// The one result type that every report reads.
#[derive(Clone, Serialize, Deserialize)]
pub struct Graded {
    pub student: String,
    pub problem: String,
    pub file: Option<String>,
    pub language: Option<String>,
    /// `None` if the problem is broken.
    pub max_score: Option<f64>,
    pub judgement: Judgement,
    pub explanation: Explanation,
    pub evidence: Evidence,
    pub receipt: Receipt,
}

pub enum Event {
    BrokenProblem(Broken),
    /// With the submission's index in its batch, and the isolation of the machine that judged it.
    Graded(usize, Box<Graded>, Option<Isolation>),
    /// Why there is a wait.
    #[cfg(feature = "queue")]
    Notice(String),
    /// It stays with the results.
    #[cfg(feature = "queue")]
    Warning(String),
}

impl Graded {
    fn new(
        submission: &Submission,
        program: Option<&Candidate>,
        suite: Option<&Suite>,
        Assessment { judgement, explanation }: Assessment,
    ) -> Self {
        Self {
            student: submission.student.clone(),
            problem: submission.problem.clone(),
            file: program.map(|program| shown(&program.path)),
            language: program.map(|program| program.language.id.clone()),
            max_score: suite.map(|suite| suite.problem.max_score()),
            judgement,
            explanation,
            evidence: Evidence::default(),
            receipt: program.map(|program| program.receipt.clone()).unwrap_or_default(),
        }
    }

    /// The result of the same programs, as this submission's. Where it was judged, each of them
    /// went by its number.
    #[cfg(feature = "queue")]
    pub fn credited_to(mut self, submission: &Submission) -> Self {
        let numbered = |number: &str| match &submission.work {
            Work::Found(submitted) => submitted.candidates.get(number.parse::<usize>().ok()?),
            _ => None,
        };
        if let Some(Choice { start, passed_over, .. }) = &mut self.evidence.choice {
            for start in passed_over.iter_mut().map(|other| &mut other.start).chain([start]) {
                *start = numbered(start).map(|program| shown(&program.start)).unwrap_or_default();
            }
        }
        let program = self.file.as_deref().and_then(numbered);
        let assessment = match self.judgement.verdict {
            Verdict::Missing => nothing_handed_in(submission.work.strays()),
            _ => Assessment { judgement: self.judgement, explanation: self.explanation },
        };
        Self {
            max_score: self.max_score,
            evidence: self.evidence,
            ..Self::new(submission, program, None, assessment)
        }
    }

    /// The one of the submission's programs that this is the result of.
    pub fn program<'a>(&self, submission: &'a Submission) -> Option<&'a Candidate> {
        let Work::Found(submitted) = &submission.work else { return None };
        match &self.evidence.choice {
            Some(choice) => {
                submitted.candidates.iter().find(|own| shown(&own.start) == choice.start)
            }
            None => self.file.as_ref().and(submitted.candidates.first()),
        }
    }

    pub fn missing(student: &str, problem: &str, max_score: Option<f64>) -> Self {
        let submission = Submission {
            student: student.to_owned(),
            problem: problem.to_owned(),
            work: Work::Missing(Vec::new()),
        };
        Self { max_score, ..Self::new(&submission, None, None, nothing_handed_in(&[])) }
    }

    /// The best account there is of the verdict.
    pub fn message(&self) -> &str {
        self.explanation.message.as_ref().unwrap_or(&self.judgement.message)
    }

    /// The smallest run that shows the failure.
    pub fn run_summary(&self) -> Option<&crate::judge::RunSummary> {
        self.explanation
            .counterexample
            .as_ref()
            .map(|example| &example.run_summary)
            .or(self.judgement.failure.as_ref())
    }

    pub fn failing_test(&self) -> Option<&str> {
        self.judgement
            .tests
            .iter()
            .find(|test| test.verdict != Verdict::Accepted)
            .map(|test| &*test.name)
    }

    /// The counterexample, or else the whole of the first failing test.
    pub fn failing_input(&self, suite: &Suite) -> Result<Option<Vec<u8>>, JudgeError> {
        if let Some(example) = &self.explanation.counterexample {
            return Ok(Some(example.input.clone().into_bytes()));
        }
        let is_it = |name, index| !suite.is_concealed(index) && suite.planned(index).name == name;
        let index =
            self.failing_test().and_then(|name| (0..suite.len()).find(|&index| is_it(name, index)));
        let test = index.map(|index| suite.test(index)).transpose()?.flatten();
        Ok(test.map(|test| test.input.to_vec()))
    }

    pub fn hints(&self) -> impl Iterator<Item = &String> {
        let from_difference = self.run_summary().and_then(|run_summary| run_summary.hint.as_ref());
        from_difference.into_iter().chain(&self.explanation.hints).chain(&self.judgement.group_hint)
    }
}

/// Sends one [`Event::Graded`] for each submission. It takes one problem at a time, so that only
/// the tests in use are in memory.
pub async fn grade(batch: Arc<Batch>, events: UnboundedSender<Event>) {
    let (submissions, options) = (&batch.submissions, batch.options);
    let with_work =
        submissions.iter().filter(|submission| matches!(submission.work, Work::Found(_))).count();
    let lanes = (options.jobs / with_work.max(1)).max(1);
    let mut running = JoinSet::new();
    for (id, indices) in batch.by_problem() {
        let suite = batch.load(id, &events).await;
        for index in indices {
            if running.len() >= options.jobs {
                running.join_next().await;
            }
            let (batch, suite, events) = (Arc::clone(&batch), suite.clone(), events.clone());
            running.spawn_blocking(move || {
                let graded = grade_one(&batch.submissions[index], suite.as_deref(), options, lanes);
                let isolation = batch.toolbox.policy.guards.isolation();
                let _ = events.send(Event::Graded(index, Box::new(graded), Some(isolation)));
            });
        }
    }
    running.join_all().await;
}

impl Batch {
    /// The indices of each problem's submissions.
    pub fn by_problem(&self) -> BTreeMap<&str, Vec<usize>> {
        let mut indices: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, submission) in self.submissions.iter().enumerate() {
            indices.entry(&submission.problem).or_default().push(index);
        }
        indices
    }

    pub async fn load(
        self: &Arc<Self>,
        id: &str,
        events: &UnboundedSender<Event>,
    ) -> Result<Arc<Suite>, JudgeError> {
        let (batch, id) = (Arc::clone(self), id.to_owned());
        match blocking(move || batch.course.load(&id)).await? {
            Ok(problem) => {
                Ok(Arc::new(Suite::new(problem, Arc::clone(&self.toolbox), self.options.seed)))
            }
            Err(broken) => {
                let error = broken_problem(&broken);
                let _ = events.send(Event::BrokenProblem(broken));
                Err(error)
            }
        }
    }
}

/// Keeps work that blocks off tokio's own thread.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, JudgeError> {
    let internal_error = |panic: JoinError| {
        JudgeError(format!("a bug in leastcase: {}", text::escape(panic.to_string())))
    };
    tokio::task::spawn_blocking(work).await.map_err(internal_error)
}

/// `lanes` is how many cores it may use.
pub fn grade_one(
    submission: &Submission,
    suite: Result<&Suite, &JudgeError>,
    options: Options,
    lanes: usize,
) -> Graded {
    let effort =
        Effort { explain: options.explain, lanes, cancel: &Cancel::default(), watcher: None };
    let (program, assessment) = match (&submission.work, suite) {
        (Work::Lost(reason), _) => (None, JudgeError(reason.clone()).into()),
        (Work::Found(submitted), Ok(suite)) => {
            let grade = || grade_found(submission, submitted, suite, effort);
            if let Ok(graded) = catch_unwind(AssertUnwindSafe(grade)) {
                return graded;
            }
            let bug =
                JudgeError("a bug in leastcase stopped the grading of this program".to_owned());
            (submitted.candidates.first(), bug.into())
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

fn shown(path: &std::path::Path) -> String {
    text::lossless(path.as_os_str().as_encoded_bytes())
}

fn nothing_handed_in(strays: &[String]) -> Assessment {
    let judgement = Judgement::untested(Verdict::Missing, Verdict::Missing.names().1.to_owned());
    let names = text::clip(&text::escape(strays.join(", ")), 120);
    let hint =
        (!strays.is_empty()).then(|| format!("not a program, or not named for a problem: {names}"));
    Assessment {
        judgement,
        explanation: Explanation { hints: hint.into_iter().collect(), ..Explanation::default() },
    }
}

pub fn broken_problem(broken: &Broken) -> JudgeError {
    JudgeError(format!("the problem is broken: {}", broken[0]))
}

/// Runs one submission on the input that `suite` was made of. Of several programs and readings, the
/// first that is right on it is shown, or else the first that runs to its end.
pub fn try_input(suite: &Suite, submission: &Submission) -> Graded {
    let Work::Found(submitted) = &submission.work else {
        unreachable!("only a program that was found is tried")
    };
    let mut tried = Vec::new();
    for (program, source) in one::sources(suite, submitted) {
        let graded =
            Graded::new(submission, Some(program), Some(suite), one::try_input(suite, source));
        if graded.judgement.verdict == Verdict::Accepted {
            return graded;
        }
        tried.push(graded);
    }
    let how_far = |graded: &Graded| {
        let verdict = graded.judgement.verdict;
        (verdict == Verdict::CompileError, verdict == Verdict::RuntimeError)
    };
    tried.into_iter().min_by_key(how_far).expect("there is always a first reading")
}
