//! Grades many submissions at once. tokio hands out the work and gathers the results; the work
//! itself blocks, so it runs on threads of its own.

mod desk;
mod one;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::mpsc::UnboundedSender;
use tokio::task::JoinSet;

use crate::explain::Explanation;
use crate::judge::{Judgement, Suite, Verdict};
use crate::language::{Toolbox, Trouble};
use crate::problem::{Broken, Course};
use crate::sandbox::Cancel;
use crate::submission::{Submission, Work};
use crate::text;
use one::{Assessment, Effort};

pub use desk::{Checked, Desk, News};

#[derive(Clone, Copy)]
pub struct Options {
    pub jobs: usize,
    pub seed: u64,
    pub explain: bool,
}

/// The one result type that every report reads.
pub struct Graded {
    pub student: String,
    pub problem: String,
    pub file: Option<PathBuf>,
    pub language: Option<String>,
    /// `None` if the problem is broken.
    pub max_score: Option<f64>,
    pub judgement: Judgement,
    pub explanation: Explanation,
}

pub enum Event {
    BrokenProblem(Broken),
    /// With the submission's index in the list that was given.
    Graded(usize, Box<Graded>),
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
            file: handed.map(|handed| handed.path.clone()),
            language: handed.map(|handed| handed.language.id.clone()),
            max_score: suite.map(|suite| suite.problem.max_score()),
            judgement,
            explanation,
        }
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
pub async fn grade(
    course: Arc<Course>,
    toolbox: Arc<Toolbox>,
    submissions: Vec<Submission>,
    options: Options,
    events: UnboundedSender<Event>,
) {
    let with_work =
        submissions.iter().filter(|submission| matches!(submission.work, Work::Found(_))).count();
    let lanes = (options.jobs / with_work.max(1)).max(1);
    let mut queue: Vec<_> = submissions.into_iter().enumerate().collect();
    queue.sort_by(|(_, a), (_, b)| a.problem.cmp(&b.problem));

    let mut running = JoinSet::new();
    let mut current: Option<(String, Result<Arc<Suite>, Trouble>)> = None;
    for (index, submission) in queue {
        if running.len() >= options.jobs {
            running.join_next().await;
        }
        let suite = match current.take_if(|(id, _)| *id == submission.problem) {
            Some((_, suite)) => suite,
            None => load(&course, &submission.problem, &toolbox, options.seed, &events).await,
        };
        current = Some((submission.problem.clone(), suite.clone()));
        let events = events.clone();
        running.spawn_blocking(move || {
            let graded = grade_one(&submission, suite.as_deref(), options, lanes);
            let _ = events.send(Event::Graded(index, Box::new(graded)));
        });
    }
    drop(current);
    running.join_all().await;
}

async fn load(
    course: &Arc<Course>,
    id: &str,
    toolbox: &Arc<Toolbox>,
    seed: u64,
    events: &UnboundedSender<Event>,
) -> Result<Arc<Suite>, Trouble> {
    let (course, id) = (Arc::clone(course), id.to_owned());
    match tokio::task::spawn_blocking(move || course.load(&id)).await.map_err(internal_error)? {
        Ok(problem) => Ok(Arc::new(Suite::new(problem, Arc::clone(toolbox), seed))),
        Err(broken) => {
            let trouble = broken_problem(&broken);
            let _ = events.send(Event::BrokenProblem(broken));
            Err(trouble)
        }
    }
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
        (Work::Missing, _) => {
            Judgement::untested(Verdict::Missing, Verdict::Missing.names().1.to_owned()).into()
        }
        (Work::Unreadable(folder), _) => {
            Trouble(format!("{} cannot be read", text::escape_path(folder))).into()
        }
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
    Graded::new(submission, suite.ok(), assessment)
}

pub fn broken_problem(broken: &Broken) -> Trouble {
    Trouble(format!("the problem is broken: {}", broken[0]))
}

fn internal_error(panic: tokio::task::JoinError) -> Trouble {
    Trouble(format!("a bug in leastcase: {}", text::escape(panic.to_string())))
}

/// Runs one submission on the input that `suite` was made of.
pub fn try_input(suite: &Suite, submission: &Submission) -> Graded {
    let Work::Found(handed) = &submission.work else {
        unreachable!("only a program that was found is tried")
    };
    Graded::new(submission, Some(suite), one::try_input(suite, handed))
}
