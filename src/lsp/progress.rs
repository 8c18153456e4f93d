//! Work-done progress for one check. It ends when it is dropped.

use gen_lsp_types::{
    ProgressNotification, ProgressParams, WorkDoneProgressBegin, WorkDoneProgressEnd,
    WorkDoneProgressReport,
};
use serde::Serialize;

use super::client::{notify, to_json};

pub fn token(job: u64) -> String {
    format!("leastcase/{job}")
}

pub struct Progress {
    token: String,
}

impl Progress {
    pub fn begin(job: u64, problem: &str) -> Self {
        let progress = Self { token: token(job) };
        let title = format!("Checking {problem}");
        progress.send(WorkDoneProgressBegin {
            title,
            cancellable: Some(true),
            message: None,
            percentage: Some(0),
        });
        progress
    }

    /// Reports each tenth of the way.
    pub fn tested(&self, done: usize, total: usize) {
        if done * 10 / total > (done - 1) * 10 / total {
            self.report(format!("{done} of {total} tests"), Some((done * 100 / total) as u32));
        }
    }

    pub fn explaining(&self) {
        self.report("explaining the failure".to_owned(), None);
    }

    fn report(&self, message: String, percentage: Option<u32>) {
        self.send(WorkDoneProgressReport { cancellable: None, message: Some(message), percentage });
    }

    fn send(&self, value: impl Serialize) {
        notify::<ProgressNotification>(ProgressParams {
            token: self.token.clone().into(),
            value: to_json(value),
        });
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.send(WorkDoneProgressEnd::default());
    }
}
