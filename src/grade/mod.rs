//! Grades many submissions at once. tokio hands out the work and gathers the results; the work
//! itself blocks, so it runs on threads of its own.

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
use crate::language::{Toolbox, Trouble};
use crate::problem::{Broken, Course};
use crate::sandbox::{Cancel, Isolation};
use crate::submission::{Receipt, Submission, Work};
use crate::text;
use one::{Assessment, Effort};

pub use desk::{Checked, Desk, News};
pub use evidence::Evidence;
pub use mistakes::{Mistake, common_mistakes};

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
        suite: Option<&Suite>,
        Assessment { judgement, explanation }: Assessment,
    ) -> Self {
        let handed = if let Work::Found(handed) = &submission.work { Some(handed) } else { None };
        Self {
            student: submission.student.clone(),
            problem: submission.problem.clone(),
            file: handed.map(|handed| text::lossless(handed.path.as_os_str().as_encoded_bytes())),
            language: handed.map(|handed| handed.language.id.clone()),
            max_score: suite.map(|suite| suite.problem.max_score()),
            judgement,
            explanation,
            evidence: Evidence::default(),
            receipt: handed.map(|handed| handed.receipt.clone()).unwrap_or_default(),
        }
    }

    /// The result of the same program, as this submission's.
    #[cfg(feature = "queue")]
    pub fn credited_to(self, submission: &Submission) -> Self {
        let assessment = Assessment { judgement: self.judgement, explanation: self.explanation };
        Self {
            max_score: self.max_score,
            evidence: self.evidence,
            ..Self::new(submission, None, assessment)
        }
    }

    pub fn missing(student: &str, problem: &str, max_score: Option<f64>) -> Self {
        let submission = Submission {
            student: student.to_owned(),
            problem: problem.to_owned(),
            work: Work::Missing(Vec::new()),
        };
        Self { max_score, ..Self::new(&submission, None, nothing_handed_in(&[])) }
    }

    /// The best account there is of the verdict.
    pub fn message(&self) -> &str {
        self.explanation.message.as_ref().unwrap_or(&self.judgement.message)
    }

    /// The smallest run that shows the failure.
    pub fn exhibit(&self) -> Option<&crate::judge::Exhibit> {
        self.explanation
            .counterexample
            .as_ref()
            .map(|example| &example.exhibit)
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
    pub fn failing_input(&self, suite: &Suite) -> Result<Option<Vec<u8>>, Trouble> {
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
        let from_difference = self.exhibit().and_then(|exhibit| exhibit.hint.as_ref());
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
    ) -> Result<Arc<Suite>, Trouble> {
        let (batch, id) = (Arc::clone(self), id.to_owned());
        match blocking(move || batch.course.load(&id)).await? {
            Ok(problem) => {
                Ok(Arc::new(Suite::new(problem, Arc::clone(&self.toolbox), self.options.seed)))
            }
            Err(broken) => {
                let trouble = broken_problem(&broken);
                let _ = events.send(Event::BrokenProblem(broken));
                Err(trouble)
            }
        }
    }
}

/// Keeps work that blocks off tokio's own thread.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Trouble> {
    let internal_error = |panic: JoinError| {
        Trouble(format!("a bug in leastcase: {}", text::escape(panic.to_string())))
    };
    tokio::task::spawn_blocking(work).await.map_err(internal_error)
}

/// `lanes` is how many cores it may use.
pub fn grade_one(
    submission: &Submission,
    suite: Result<&Suite, &Trouble>,
    options: Options,
    lanes: usize,
) -> Graded {
    let effort =
        Effort { explain: options.explain, lanes, cancel: &Cancel::default(), watcher: None };
    let assessment = match (&submission.work, suite) {
        (Work::Missing(strays), _) => nothing_handed_in(strays),
        (Work::Lost(reason), _) => Trouble(reason.clone()).into(),
        (Work::Found(_), Err(trouble)) => trouble.clone().into(),
        (Work::Found(handed), Ok(suite)) => {
            catch_unwind(AssertUnwindSafe(|| one::assess(suite, handed, effort))).unwrap_or_else(
                |_| {
                    Trouble("a bug in leastcase stopped the grading of this program".to_owned())
                        .into()
                },
            )
        }
    };
    let evidence = Evidence::gather(suite.ok(), &submission.work);
    Graded { evidence, ..Graded::new(submission, suite.ok(), assessment) }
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

pub fn broken_problem(broken: &Broken) -> Trouble {
    Trouble(format!("the problem is broken: {}", broken[0]))
}

/// Runs one submission on the input that `suite` was made of.
pub fn try_input(suite: &Suite, submission: &Submission) -> Graded {
    let Work::Found(handed) = &submission.work else {
        unreachable!("only a program that was found is tried")
    };
    Graded::new(submission, Some(suite), one::try_input(suite, handed))
}
