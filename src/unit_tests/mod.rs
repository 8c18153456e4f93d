//! A course's own unit tests: the runners of their frameworks, and the reports that come back.

mod junit_xml;
mod protocol;
mod tap;

use serde::{Deserialize, Serialize};

use crate::syntax::Grammar;

pub use protocol::{EVENTS_FILE, Events, REQUEST_FILE, Request};

pub const MAX_TESTS: usize = 10_000;

pub const PYTHON_RUNNER: &str = include_str!("runner.py");

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Pytest,
    Unittest,
    Doctest,
    JUnit4,
    JUnit5,
}

/// How one set of tests is run.
#[derive(Clone, Serialize)]
pub enum Runner {
    File(TestFile),
    Command(TestCommand),
}

#[derive(Clone, Serialize)]
pub struct TestFile {
    /// Among the set's files.
    pub name: String,
    pub framework: Framework,
    /// Java's classes of tests. In Python, the names that the student's module may have, the likeliest first.
    pub names: Vec<String>,
    /// The author has named that module, or the files of a project.
    pub is_named: bool,
}

#[derive(Clone, Serialize)]
pub struct TestCommand {
    pub words: Vec<String>,
    pub build: Option<Vec<String>>,
    /// A file or a folder. `None` means the output.
    pub report: Option<String>,
    /// With `{test}`.
    pub one: Option<Vec<String>>,
}

/// The tests of one set. It never comes from a student's run. Packs keep it as it is.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    /// The name by which Python's tests import the student's file, if they do.
    pub module: Option<String>,
    pub tests: Vec<Listed>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Listed {
    pub id: String,
    pub name: String,
    pub weight: Option<f64>,
    pub hidden: bool,
    /// A doctest's text. The file that it came from may be a solution, so it does not travel.
    pub examples: Option<String>,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Skipped,
    #[default]
    Unreported,
    Failed,
    Raised,
    /// The framework's own time limit was exceeded.
    TimedOut,
}

/// What became of one test. Its text is raw.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub id: String,
    pub outcome: Outcome,
    pub message: String,
    /// A doctest's example.
    pub assertion: Option<String>,
    /// Files and lines, the innermost first.
    pub frames: Vec<(String, usize)>,
    /// Of its points, where the test has set its own score.
    pub share: Option<f64>,
}

impl Framework {
    /// `None` if the file has no tests that can be told.
    pub fn of(grammar: Option<Grammar>, source: &str) -> Option<Framework> {
        let has_examples = source.lines().any(|line| line.trim_start().starts_with(">>> "));
        let Some(grammar) = grammar else { return has_examples.then_some(Framework::Doctest) };
        let tests = grammar.test_methods(source);
        let imports = grammar.summarize(source).imports;
        let imports = |path| imports.iter().any(|import| import.paths[0].starts_with(path));
        match grammar {
            Grammar::Java if source.contains("org.junit.jupiter") => Some(Framework::JUnit5),
            Grammar::Java if source.contains("junit") => Some(Framework::JUnit4),
            Grammar::Python if imports("pytest/") => Some(Framework::Pytest),
            // A solution with doctests may well have a function such as `test_prime`.
            Grammar::Python if has_examples && !source.contains("assert") => {
                Some(Framework::Doctest)
            }
            Grammar::Python if tests.iter().any(|test| !test.has_base) => Some(Framework::Pytest),
            Grammar::Python if !tests.is_empty() || imports("unittest/") => {
                Some(Framework::Unittest)
            }
            Grammar::Python if has_examples => Some(Framework::Doctest),
            _ => None,
        }
    }

    pub fn is_java(self) -> bool {
        matches!(self, Framework::JUnit4 | Framework::JUnit5)
    }

    /// The class that starts a run, and the source of each of the runner's classes.
    pub fn java_runner(self) -> (&'static str, [(&'static str, &'static str); 2]) {
        let own = match self {
            Framework::JUnit5 => ("LeastcaseJUnit5", include_str!("java/LeastcaseJUnit5.java")),
            _ => ("LeastcaseJUnit4", include_str!("java/LeastcaseJUnit4.java")),
        };
        (own.0, [own, ("LeastcaseEvents", include_str!("java/LeastcaseEvents.java"))])
    }
}

/// The tests in a command's report, which is JUnit XML or TAP.
pub fn read_reports(report: &[u8]) -> Vec<Report> {
    let report = String::from_utf8_lossy(report);
    match report.find("<testsuite") {
        Some(start) => junit_xml::read(&report[start..]),
        None => tap::read(&report),
    }
}

/// The worst report on the test that the reference had at `index`, with that id. TAP's descriptions
/// may hold times or values, so one at the same place may differ in its digits.
pub fn report_on<'a>(reports: &'a [Report], index: usize, id: &str) -> Option<&'a Report> {
    let worse = |one: &'a Report, other: &'a Report| {
        if other.outcome > one.outcome { other } else { one }
    };
    let letters = |id: &str| id.replace(|letter: char| letter.is_ascii_digit(), "");
    reports.iter().filter(|report| report.id == id).reduce(worse).or_else(|| {
        let placed = reports.get(index)?;
        let is_named = letters(id).contains(char::is_alphabetic);
        let is_alike = is_named && letters(&placed.id) == letters(id);
        (is_alike || placed.id.starts_with(id) && placed.outcome != Outcome::Passed)
            .then_some(placed)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_s_framework_is_told_from_its_text() {
        let python = |source| Framework::of(Some(Grammar::Python), source);
        assert_eq!(python("def test_a():\n  assert 1\n"), Some(Framework::Pytest));
        let case = "class A(unittest.TestCase):\n  def test_a(self): pass\n";
        assert_eq!(python(case), Some(Framework::Unittest));
        assert_eq!(python("def f():\n  '''\n  >>> f()\n  1\n  '''\n"), Some(Framework::Doctest));
        assert_eq!(python("print(1)\n"), None);
        assert_eq!(Framework::of(None, "Try:\n>>> 1\n1\n"), Some(Framework::Doctest));
    }

    #[test]
    fn a_second_report_on_a_test_cannot_better_the_first() {
        let reports = read_reports(b"ok 1 - adds\nnot ok 1 - adds\nok 2 - other\n");
        assert_eq!(report_on(&reports, 0, "adds").unwrap().outcome, Outcome::Failed);
        assert!(report_on(&reports, 2, "subtracts").is_none());
        let timed = read_reports(b"ok 1 - adds (31 ms)\n");
        assert!(report_on(&timed, 0, "adds (2 ms)").is_some());
    }
}
