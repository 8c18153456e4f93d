//! What a runner is asked, and what it answers.
//!
//! It reads the request and deletes it, before any of the program's code runs. Python's is JSON.
//! Java's is lines: the token, `list` or `run`, the classes, and then the tests. It answers in
//! another file with one event on each line, as JSON after the token, so a line that the program
//! prints or writes is no event.

use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};

use super::{Listed, Listing, Report, TestFile};

pub const REQUEST_FILE: &str = ".leastcase-request";
pub const EVENTS_FILE: &str = ".leastcase-events";

#[derive(Serialize)]
pub struct Request<'a> {
    token: String,
    file: &'a TestFile,
    /// The names of the set's own files.
    pub course_files: Vec<&'a str>,
    /// The student's first file. With `None`, a mock stands in for the module.
    pub start: Option<&'a str>,
    pub module: Option<&'a str>,
    /// The text of a file of doctests, to be listed.
    pub doctests: Option<&'a str>,
    /// `None` asks for their list.
    pub tests: Option<Vec<&'a Listed>>,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    Missing { package: String },
    Broken(Report),
    Listing(Listing),
    Loaded,
    Start { id: String },
    End(Report),
    Done,
}

/// All that one process said.
#[derive(Default)]
pub struct Events {
    /// A package that the tests import, and that is not installed.
    pub missing: Option<String>,
    /// Why the tests could not be loaded.
    pub broken: Option<Report>,
    pub listing: Option<Listing>,
    pub is_loaded: bool,
    /// The worst on each test.
    pub reports: Vec<Report>,
    /// The test that was started last, if it did not end.
    pub running: Option<String>,
    pub is_done: bool,
}

impl<'a> Request<'a> {
    pub fn new(file: &'a TestFile) -> Self {
        let token = format!("{:016x}", RandomState::new().hash_one(()));
        Self {
            token,
            file,
            course_files: Vec::new(),
            start: None,
            module: None,
            doctests: None,
            tests: None,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        if !self.file.framework.is_java() {
            return serde_json::to_vec(self).expect("it is only text");
        }
        let classes = self.file.names.join(" ");
        let mut lines = vec![&*self.token, self.tests.as_ref().map_or("list", |_| "run"), &classes];
        lines.extend(self.tests.iter().flatten().map(|test| &*test.id));
        lines.join("\n").into_bytes()
    }

    pub fn read_events(&self, answer: &[u8]) -> Events {
        let (mut events, answer) = (Events::default(), String::from_utf8_lossy(answer));
        let parse = |line: &str| serde_json::from_str(line.strip_prefix(&self.token)?).ok();
        for event in answer.lines().filter_map(parse) {
            match event {
                Event::Missing { package } => events.missing = Some(package),
                Event::Broken(report) => events.broken = Some(report),
                Event::Listing(listing) => events.listing = Some(listing),
                Event::Loaded => events.is_loaded = true,
                Event::Start { id } => events.running = Some(id),
                Event::End(report) => {
                    events.running = None;
                    match events.reports.iter_mut().find(|known| known.id == report.id) {
                        Some(known) if report.outcome > known.outcome => *known = report,
                        Some(_) => {}
                        None => events.reports.push(report),
                    }
                }
                Event::Done => events.is_done = true,
            }
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::unit_tests::{Framework, Outcome};

    #[test]
    fn a_line_without_the_token_is_no_event() {
        let (name, names) = ("t.py".to_owned(), Vec::new());
        let file = TestFile { name, framework: Framework::Pytest, names, is_named: false };
        let request = Request::new(&file);
        let end = |id, outcome| format!(r#"{{"event":"end","id":"{id}","outcome":"{outcome}"}}"#);
        let (own, other) = (&request.token, Request::new(&file).token);
        let lines = [
            end("a", "passed"),
            other + &end("a", "passed"),
            format!("{own}{}", end("b", "failed")),
            format!("{own}{}", end("b", "passed")),
        ];
        let reports = request.read_events(lines.join("\n").as_bytes()).reports;
        let found = Vec::from_iter(reports.iter().map(|report| (&*report.id, report.outcome)));
        assert_eq!(found, [("b", Outcome::Failed)]);
    }
}
