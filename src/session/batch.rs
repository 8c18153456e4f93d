//! Grades many submissions at once. tokio hands out the work and gathers the results; the work
//! itself blocks, so it runs on threads of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::sync::mpsc::UnboundedSender;
use tokio::task::{JoinError, JoinSet};

use super::{Event, Request, Session};
use crate::error::JudgeError;
use crate::problem::Course;
use crate::submission::{Submission, Work};
use crate::suite::Suite;
use crate::text;

pub struct Batch {
    pub session: Session,
    pub course: Course,
    pub submissions: Vec<Submission>,
}

impl Batch {
    /// Sends one [`Event::Graded`] for each submission. It takes one problem at a time, so that
    /// only the cases in use are in memory.
    pub async fn grade(self: Arc<Self>, events: UnboundedSender<Event>) {
        let jobs = self.session.options.jobs;
        let has_work = |submission: &&Submission| matches!(submission.work, Work::Found(_));
        let cores = (jobs / self.submissions.iter().filter(has_work).count().max(1)).max(1);
        let mut running = JoinSet::new();
        for (id, indices) in self.by_problem() {
            let suite = self.load(id, &events).await;
            for index in indices {
                if running.len() >= jobs {
                    running.join_next().await;
                }
                let (batch, suite, events) = (Arc::clone(&self), suite.clone(), events.clone());
                running.spawn_blocking(move || {
                    let request = Request { cores, ..batch.session.request() };
                    let graded =
                        batch.session.grade(&batch.submissions[index], suite.as_deref(), request);
                    let isolation = suite.ok().map(|suite| suite.toolbox.isolation());
                    let _ = events.send(Event::Graded(index, Box::new(graded), isolation));
                });
            }
        }
        running.join_all().await;
    }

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
        let (batch, id, events) = (Arc::clone(self), id.to_owned(), events.clone());
        blocking(move || {
            let tell = |event| drop(events.send(event));
            batch.session.suite(&batch.course, batch.course.load(&id), &tell)
        })
        .await?
    }
}

/// Keeps work that blocks off tokio's own thread.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, JudgeError> {
    let internal_error =
        |panic: JoinError| JudgeError::TaskPanicked(text::escape(panic.to_string()));
    tokio::task::spawn_blocking(work).await.map_err(internal_error)
}
