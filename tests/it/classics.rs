//! Classic exercises, each with a wrong program. Nothing in the grader knows any of them.

use crate::support::*;

/// Each is as short as a failing input can be.
const LEAST: [(&str, &str); 17] = [
    ("calculator", "0.00 - 0.01\n"),
    ("components", "3 2\n1 2\n1 3\n"),
    ("cycles", "3\n2 3 1\n"),
    ("gcd-until-zeros", "0 1\n0 0\n"),
    ("grid-path", "4 2\n0 0\n1 0\n0 1\n0 0\n"),
    ("knapsack", "1 2\n1 1\n"),
    ("longest-chain", "3 2\n1 0\n2 1\n"),
    ("longest-word", "2\na\nb\n"),
    ("lower-bound", "1 1\n1\n1\n"),
    ("max-subarray", "1\n1\n-1\n"),
    ("maze", "2 1\nE\nS\n"),
    ("palindrome", "aa\n"),
    ("range-sums", "1 2\n1\nset 1 0\nsum 1 1\n"),
    ("shortest-path", "3 3\n1 2 1\n1 3 1\n2 3 3\n2 3\n"),
    ("sum-until-eof", "-147483649 -2000000000\n"),
    ("tree-height", "2\n2 1\n"),
    ("word-count", "a  a\n"),
];

#[test]
fn each_wrong_program_gets_a_least_counterexample() {
    need!("python3");
    let (course, problems) = (Course::empty(), repository("tests/data/classics"));
    assert_eq!(problems.read_dir().unwrap().count(), LEAST.len());
    for (id, _) in LEAST {
        course.write(
            &format!("submissions/s001/{id}.py"),
            std::fs::read(problems.join(id).join("wrong.py")).unwrap(),
        );
    }
    let report =
        course.json(&["grade", "--problems", problems.to_str().unwrap(), "--feedback=feedback"]);
    insta::assert_snapshot!("feedback", crate::snapshots::feedback_files(&course));
    let shape = |input: &str| {
        (input.split_whitespace().count(), input.chars().filter(char::is_ascii_alphabetic).count())
    };
    for (result, (id, least)) in report["results"].as_array().unwrap().iter().zip(LEAST) {
        assert_result(result, "WA", "");
        let input = text(&result["counterexample"]["input"]);
        assert!(shape(input) == shape(least) && input.len() <= least.len(), "{id}: {input:?}");
    }
}
