//! Work-done progress for one check. It may begin only once the client has accepted its token.

use serde_json::{Value, json};

use super::client::notify;

pub fn token(job: u64) -> String {
    format!("leastcase/{job}")
}

#[derive(Default)]
pub struct Progress {
    /// Set once it has begun.
    token: Option<String>,
    tested: usize,
}

impl Progress {
    pub fn begin(&mut self, job: u64, problem: &str) {
        self.token = Some(token(job));
        self.send(json!({"kind": "begin", "title": format!("Checking {problem}"), "cancellable": true, "percentage": 0}));
    }

    pub fn tested(&mut self, total: usize) {
        self.tested += 1;
        let tenth = |tested: usize| tested * 10 / total;
        if tenth(self.tested) > tenth(self.tested - 1) {
            let message = format!("{} of {total} tests", self.tested);
            self.send(json!({"kind": "report", "message": message, "percentage": self.tested * 100 / total}));
        }
    }

    pub fn explaining(&self) {
        self.send(
            json!({"kind": "report", "message": "explaining the failure", "percentage": 100}),
        );
    }

    fn send(&self, value: Value) {
        if let Some(token) = &self.token {
            notify("$/progress", json!({"token": token, "value": value}));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.send(json!({"kind": "end"}));
    }
}
