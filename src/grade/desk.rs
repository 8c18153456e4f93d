//! Checks one program again and again, as an editor asks, keeping its problem's tests ready.

use std::sync::{Arc, Mutex};

use super::one::{self, Assessment, Effort};
use super::{Graded, Options, broken_problem, grade_found};
use crate::judge::{self, Judgement, Suite, Verdict};
use crate::language::{JudgeError, Toolbox};
use crate::memo::lock;
use crate::problem::Course;
use crate::sandbox::Cancel;
use crate::store::Key;
use crate::submission::{Submission, SubmittedPrograms, Work};

/// How many problems' tests stay in memory.
const KEPT: usize = 3;

type MakeToolbox = dyn Fn(&Course) -> Result<Arc<Toolbox>, JudgeError> + Send + Sync;

pub struct Desk {
    options: Options,
    make_toolbox: Box<MakeToolbox>,
    /// The most recently used is last.
    suites: Mutex<Vec<(Key, Arc<Suite>)>>,
}

pub enum News {
    /// One more test is done, of this many.
    Tested(usize),
    /// A failure, whose explanation is still being worked on.
    Interim(Box<Graded>),
}

pub struct Checked {
    pub graded: Graded,
    /// `None` if the problem is broken.
    pub suite: Option<Arc<Suite>>,
}

impl Desk {
    pub fn new(
        options: Options,
        make_toolbox: impl Fn(&Course) -> Result<Arc<Toolbox>, JudgeError> + Send + Sync + 'static,
    ) -> Self {
        Self { options, make_toolbox: Box::new(make_toolbox), suites: Mutex::default() }
    }

    /// The result means nothing if `cancel` was used.
    pub fn check(
        &self,
        course: &Course,
        submission: &Submission,
        cancel: &Cancel,
        tell: &(dyn Fn(News) + Sync),
    ) -> Checked {
        let (suite, Work::Found(submitted)) =
            (self.suite(course, &submission.problem), &submission.work)
        else {
            unreachable!("only a program that was found is checked")
        };
        let graded = match &suite {
            Ok(suite) => {
                let watcher = Relay { submission, submitted, suite, tell };
                let Options { explain, jobs: lanes, .. } = self.options;
                let effort = Effort { explain, lanes, cancel, watcher: Some(&watcher) };
                grade_found(submission, submitted, suite, effort)
            }
            Err(error) => {
                Graded::new(submission, submitted.candidates.first(), None, error.clone().into())
            }
        };
        // A suite remembers its errors, such as a missing compiler, and they may be cured.
        if graded.judgement.verdict == Verdict::JudgeError && !cancel.is_cancelled() {
            lock(&self.suites)
                .retain(|(_, kept)| !suite.as_ref().is_ok_and(|suite| Arc::ptr_eq(suite, kept)));
        }
        Checked { graded, suite: suite.ok() }
    }

    /// The problem is read anew each time, so that no change to it goes unnoticed.
    fn suite(&self, course: &Course, id: &str) -> Result<Arc<Suite>, JudgeError> {
        let problem = course.load(id).map_err(|broken| broken_problem(&broken))?;
        let key =
            problem.key.and(format!("{:?} {id} {:?}", course.problems_folder, course.build_limits));
        let mut suites = lock(&self.suites);
        let suite = match suites.iter().position(|(kept, _)| *kept == key) {
            Some(index) => suites.remove(index).1,
            None => Arc::new(Suite::new(problem, (self.make_toolbox)(course)?, self.options.seed)),
        };
        if suites.len() == KEPT {
            suites.remove(0);
        }
        suites.push((key, Arc::clone(&suite)));
        Ok(suite)
    }
}

struct Relay<'a> {
    submission: &'a Submission,
    submitted: &'a SubmittedPrograms,
    suite: &'a Suite,
    tell: &'a (dyn Fn(News) + Sync),
}

impl judge::Watcher for Relay<'_> {
    fn tested(&self, total: usize) {
        (self.tell)(News::Tested(total));
    }

    fn failing(&self, judgement: Judgement) {
        one::Watcher::shrunk(self, judgement.into());
    }
}

impl one::Watcher for Relay<'_> {
    fn shrunk(&self, assessment: Assessment) {
        (self.tell)(News::Interim(Box::new(Graded::new(
            self.submission,
            self.submitted.candidates.first(),
            Some(self.suite),
            assessment,
        ))));
    }
}
