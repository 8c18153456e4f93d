//! Work-done progress for one check. It ends when it is dropped.

use serde_json::{Value, json};

use super::client::notify;

pub fn token(job: u64) -> String {
    format!("leastcase/{job}")
}

pub struct Progress {
    token: String,
}

impl Progress {
    pub fn begin(job: u64, problem: &str) -> Self {
        let progress = Self { token: token(job) };
        progress.send(json!({"kind": "begin", "title": format!("Checking {problem}"), "cancellable": true, "percentage": 0}));
        progress
    }

    /// Reports each tenth of the way.
    pub fn tested(&self, done: usize, total: usize) {
        if done * 10 / total > (done - 1) * 10 / total {
            let message = format!("{done} of {total} tests");
            self.send(
                json!({"kind": "report", "message": message, "percentage": done * 100 / total}),
            );
        }
    }

    pub fn explaining(&self) {
        self.send(json!({"kind": "report", "message": "explaining the failure"}));
    }

    fn send(&self, value: Value) {
        notify("$/progress", json!({"token": self.token, "value": value}));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.send(json!({"kind": "end"}));
    }
}
