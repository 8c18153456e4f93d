//! JUnit XML, for a CI system: a suite for each problem, and a case for each student.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::feedback::as_it_stands;
use super::unstyled;
use crate::gradebook::{Cell, Gradebook};
use crate::judge::Verdict;
use crate::text;

pub fn write_junit(out: &mut impl Write, book: &Gradebook) -> io::Result<()> {
    let mut report = Report::new("leastcase");
    for problem in &book.results.problems {
        let mut suite = TestSuite::new(legal(&problem.id));
        suite.add_test_cases(
            book.cells().filter(|cell| cell.graded.problem == problem.id).map(case),
        );
        report.add_test_suite(suite);
    }
    report.serialize(out).map_err(io::Error::other)
}

fn case(cell: &Cell) -> TestCase {
    let graded = &as_it_stands(cell);
    let verdict = graded.judgement.verdict;
    let mut status = match verdict {
        Verdict::Accepted => TestCaseStatus::success(),
        Verdict::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ if cell.doubt.is_some() => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status
        .set_type(verdict.names().0)
        .set_message(legal(cell.doubt.as_deref().unwrap_or(graded.message())))
        .set_description(legal(&unstyled(graded)));
    let mut case = TestCase::new(legal(&text::escape(&graded.student)), status);
    let seconds = graded.judgement.tests.iter().map(|test| test.cpu_ms).sum::<f64>() / 1000.0;
    case.set_classname(legal(&graded.problem))
        .set_time(Duration::try_from_secs_f64(seconds).unwrap_or_default());
    case
}

/// XML cannot hold these two at all; the library takes care of the controls.
fn legal(text: &str) -> String {
    text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
