//! What unit tests are worth, alone, beside other tests, and in a pack.

use super::python::{RIGHT, UNITTEST};
use crate::support::*;

/// The marks that Gradescope's decorators leave on a function.
const DECORATORS: &str = "def mark(name):\n    return lambda value: lambda f: setattr(f, name, value) or f\n\
    weight, visibility = mark('__weight__'), mark('__visibility__')\n";
const WEIGHTED: &str = "import unittest\nfrom marks import *\nfrom twice import twice\n\nclass T(unittest.TestCase):\n    \
    @weight(2)\n    def test_a(self):\n        'Doubles two'\n        self.assertEqual(twice(2), 4)\n    \
    @weight(5)\n    @visibility('after_due_date')\n    def test_secret(self):\n        self.assertEqual(twice(777), 1554)\n    \
    def test_free(self):\n        self.assertEqual(twice(0), 0)\n";
const SQUARE: &str = "def twice(n):\n    return n * n\n";

fn weighted() -> Course {
    Course::with_problem(
        "twice",
        "unit_tests = 't.py'",
        &[("t.py", WEIGHTED), ("marks.py", DECORATORS)],
    )
}

#[test]
fn weights_are_points_and_a_hidden_test_shows_nothing() {
    need!("python3");
    let course = weighted();
    let result = course.explain("twice.py", SQUARE);
    assert_result(&result, "WA", "on a hidden test");
    assert_eq!((&result["score"], &result["max_score"]), (&2.into(), &7.into()));
    assert_has(&result, "Doubles two");
    assert!(!result.to_string().contains("1554") && !result.to_string().contains("secret"));
    assert_has(course.run(&["check", "twice.py", "--show-hidden"]).stdout, "603729 != 1554");
}

#[test]
fn a_pack_has_no_hidden_test() {
    need!("python3");
    let course = weighted();
    course.ok(&["pack", "--out", "pack"]);
    assert!(course.read_all("pack").values().all(|content| !content.contains("777")));
    course.write("twice.py", SQUARE);
    let result = course.json(&["check", "twice.py", "--problems", "pack"])["results"][0].take();
    assert_result(&result, "AC", "passed 2 tests");
    assert_eq!(result["max_score"], 2);
    assert_has(&result["hints"], "5 more points");
}

#[test]
fn doctests_in_a_solution_reach_neither_a_run_nor_a_pack() {
    need!("python3");
    let solution = "def twice(n):\n    \"\"\"\n    >>> twice(3)\n    6\n    \"\"\"\n    return n + n  # secret\n";
    let course = Course::with_problem(
        "twice",
        "reference = 'answer.py'\nunit_tests = 'answer.py'",
        &[("answer.py", solution)],
    );
    assert_result(&course.judge("twice.py", "from answer import *\n"), "RE", "ModuleNotFoundError");
    course.ok(&["pack", "--out", "pack"]);
    assert!(course.read_all("pack").values().all(|content| !content.contains("secret")));
    course.write("twice.py", SQUARE);
    assert_has(
        course.run(&["check", "twice.py", "--problems", "pack"]).stdout,
        "expected 6, got 9",
    );
}

#[test]
fn unit_tests_and_generated_tests_share_a_problem() {
    need!("python3");
    let function =
        "[[functions]]\nname = 'twice'\nparams = { n = { min = 0, max = 99 } }\nreturns = 'int'\n";
    let input = "[input]\nlayout = 'n'\nvalues.n = { min = 0, max = 99 }\n";
    let program =
        |code: &str| format!("{code}if __name__ == '__main__':\n    print(twice(int(input())))\n");
    for others in [function, input] {
        let course = Course::with_problem(
            "twice",
            &format!("reference = 'r.py'\nunit_tests = 't.py'\n{others}"),
            &[("t.py", UNITTEST), ("r.py", &program(RIGHT))],
        );
        let wrong = program("def twice(n):\n    return 2 * n if n < 10 else 0\n");
        let result = course.explain("twice.py", &wrong);
        assert_eq!((&result["score"], &result["max_score"]), (&50.into(), &100.into()));
        assert_has(&result["counterexample"]["input"], "10");
        course.ok(&["verify"]);
        course.ok(&["pack", "--out", "pack"]);
        let packed = course.json(&["check", "twice.py", "--problems", "pack"])["results"][0].take();
        assert_eq!((&packed["score"], &packed["max_score"]), (&50.into(), &100.into()));
    }
}

#[test]
fn the_first_python_course_is_sound_and_shows_each_kind_of_mistake() {
    need!("python3");
    let course = Course::empty();
    course.ok(&["init", ".", "--python"]);
    course.ok(&["verify"]);
    let expected = "s001 initials RE,s001 largest WA,s001 postage WA,s002 initials AC,s002 largest WA,\
        s002 postage AC,s003 initials MISSING,s003 largest AC,s003 postage MISSING";
    let report = course.json(&["grade"]);
    assert_eq!(verdicts(&report).join(","), expected);
    assert_has(&results(&report)[0]["tests"][0]["detail"]["assertion"], "operating  system");
}
