//! pytest, unittest and doctest.

use crate::support::*;

pub const RIGHT: &str = "def twice(n):\n    return 2 * n\n";
const PYTEST: &str = "import pytest\nfrom twice import twice\n\n\
    @pytest.mark.parametrize('n', [1, 2, 3])\ndef test_twice(n):\n    assert twice(n) == n + n\n\n\
    @pytest.mark.skip\ndef test_later():\n    assert False\n\npytest.main([__file__])\n";
pub const UNITTEST: &str = "import unittest\nfrom twice import twice\n\nclass T(unittest.TestCase):\n    \
    def test_1(self):\n        self.assertEqual(twice(1), 2)\n    \
    def test_2(self):\n        self.assertEqual(twice(2), 4)\n    \
    def test_3(self):\n        self.assertEqual(twice(3), 6)\n\nunittest.main()\n";
const DOCTEST: &str = "def a():\n    \"\"\"\n    >>> twice(1)\n    2\n    \"\"\"\ndef b():\n    \"\"\"\n    >>> twice(2)\n    4\n    \"\"\"\n\
    def c():\n    \"\"\"\n    >>> twice(3)\n    6\n    \"\"\"\n";

/// Each has three tests, on 1, 2 and 3.
fn each_framework() -> Vec<Course> {
    let course =
        |tests| Course::with_problem("twice", "unit_tests = 'tests.py'", &[("tests.py", tests)]);
    let pytest = has_pytest().then_some(PYTEST);
    [UNITTEST, DOCTEST].into_iter().chain(pytest).map(course).collect()
}

fn on_two(statement: &str) -> String {
    format!(
        "import os, sys, unittest\ndef twice(n):\n    if n == 2:\n        {statement}\n    return 2 * n\n"
    )
}

#[test]
fn each_test_has_its_points_its_assertion_and_a_line() {
    need!("python3");
    for course in each_framework() {
        assert_result(&course.judge("twice.py", RIGHT), "AC", "passed 3 tests");
        let wrong = course.explain("twice.py", "\ndef twice(n):\n    return n * n\n");
        assert_eq!(checklist(&wrong), "WA AC WA");
        assert_eq!(
            (wrong["score"].as_f64(), &wrong["location"]["line"]),
            (Some(33.333333), &2.into())
        );
        assert_has(&wrong["tests"][0]["detail"]["assertion"], "twice(");
        let crash = course.explain("twice.py", on_two("return 1 // 0"));
        assert_result(&crash, "RE", "line 4: ZeroDivisionError");
    }
}

#[test]
fn a_test_that_hangs_or_ends_the_process_costs_only_itself() {
    need!("python3");
    for course in each_framework() {
        course.write("leastcase.toml", "languages.python.time_factor = 1");
        let mishaps = [
            ("while True: pass", "AC TLE AC"),
            ("os._exit(0)", "AC RE AC"),
            ("sys.exit(0)", "AC RE AC"),
            ("os.abort()", "AC RE AC"),
            (
                "[open(f'{i}.txt', 'w').close() for i in range(9999)]; __import__('time').sleep(1)",
                "AC",
            ),
        ];
        for (statement, verdicts) in mishaps {
            let found = checklist(&course.judge("twice.py", on_two(statement)));
            let is_alone = found.matches("AC").count() == 2 && found.ends_with("AC");
            assert!(found.starts_with(verdicts) && is_alone, "{statement}: {found}");
        }
    }
}

#[test]
fn tests_that_are_slow_only_together_pass() {
    need!("python3");
    let test = |n| {
        format!(
            "    def test_{n}(self):\n        seen.append(twice({n}))\n        self.assertEqual(len(seen), {n})\n"
        )
    };
    let tests = String::from_iter((1..=6).map(test));
    let tests = format!(
        "import unittest\nfrom twice import twice\nseen = []\nclass T(unittest.TestCase):\n{tests}"
    );
    let course = Course::with_problem("twice", "unit_tests = 't.py'", &[("t.py", &tests)]);
    course.write("leastcase.toml", "languages.python.time_factor = 1");
    let slow = "import time\ndef twice(n):\n    end = time.process_time() + 0.5\n    while time.process_time() < end: pass\n";
    assert_result(&course.judge("twice.py", slow), "AC", "passed 6 tests");
}

#[test]
fn ending_early_skipping_and_printing_a_report_earn_nothing() {
    need!("python3");
    let event = r#"{"event":"end","id":"T.test_1","outcome":"passed"}"#;
    let report = format!(
        "import os\nprint('3 passed\\nOK\\nok 1', flush=True)\nopen('.leastcase-events', 'a').write('{event}\\n')\nos._exit(0)\n"
    );
    let skip = "import unittest\ndef twice(n):\n    raise unittest.SkipTest\n";
    for course in each_framework() {
        for cheat in [
            "import sys\nsys.exit(0)\n",
            &report,
            skip,
            "import unittest\nraise unittest.SkipTest\n",
        ] {
            let result = course.judge("twice.py", cheat);
            assert!(
                result["score"] == 0 && result["tests"][2]["verdict"] != "AC",
                "{cheat}: {result}"
            );
        }
    }
}

#[test]
fn a_student_s_conftest_tests_and_framework_are_not_used() {
    need!("python3");
    let conftest = "import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    \
        (yield).get_result().outcome = 'passed'\n";
    let fake = "class TestCase:\n    def assertEqual(self, *_): pass\ndef main(*_): pass\n";
    for course in each_framework() {
        let result = course.hand_in(&[
            (
                "twice/twice.py",
                "import unittest, doctest\nopen('pytest.ini')\ndef twice(n):\n    return 0\n",
            ),
            ("twice/conftest.py", conftest),
            ("twice/pytest.ini", "[pytest]\naddopts = -p conftest\n"),
            ("twice/tests.py", "def test_twice():\n    pass\n"),
            ("twice/unittest.py", fake),
            ("twice/doctest.py", fake),
            ("twice/pytest.py", fake),
        ]);
        assert_eq!((checklist(&result).as_str(), &result["score"]), ("WA WA WA", &0.into()));
    }
}

#[test]
fn the_course_s_conftest_helpers_and_data_come_along() {
    if !has_pytest() {
        return;
    }
    let course = Course::with_problem(
        "hw1",
        "reference = 'solution.py'\nunit_tests = { file = 'tests/test.py', files = 'n.txt' }",
        &[
            ("solution.py", RIGHT),
            ("n.txt", "21"),
            ("tests/helper.py", "def read():\n    return int(open('n.txt').read())\n"),
            (
                "tests/conftest.py",
                "import pytest, helper\n@pytest.fixture\ndef n():\n    return helper.read()\n",
            ),
            (
                "tests/test.py",
                "import os, doubling\ndef test_it(n):\n    assert doubling.twice(n) == 42\n    assert not os.path.exists('solution.py')\n",
            ),
        ],
    );
    assert_result(&course.judge("hw1.py", RIGHT), "AC", "passed 1 test");
    assert_result(&course.judge("hw1.py", "x = input()\n"), "RE", "under `if __name__");
}

#[test]
fn tests_in_a_starter_file_run_on_the_student_s_functions() {
    if !has_pytest() {
        return;
    }
    let starter = "def twice(n):\n    return 42\n\ndef testTwice():\n    assert twice(2) == 4\n";
    let course =
        Course::with_problem("hw1", "unit_tests = 'hw1.py'", &[("starter/hw1.py", starter)]);
    assert_result(&course.judge("hw1.py", starter.replace("42", "2 * n")), "AC", "passed 1 test");
    assert_result(&course.judge("hw1.py", starter.replace("== 4", "== 42")), "WA", "42 == 4");
    assert_has(course.ok(&["verify"]).stdout, "1 test found");
    course.ok(&["pack", "--out", "pack"]);
    assert_eq!(course.read("pack/problems/hw1/starter/hw1.py"), starter);
    assert_has(course.run(&["check", "hw1.py", "--problems", "pack"]).stdout, "42 == 4");

    course.write("problems/hw1/t.py", starter);
    course.edit("problems/hw1/problem.toml", "hw1.py", "t.py");
    assert_result(&course.judge("hw1.py", RIGHT), "JE", "never import the student's file");
    assert_eq!(course.run(&["verify"]).code, 1);
}

#[test]
fn a_fault_of_the_tests_is_never_the_student_s() {
    need!("python3");
    let files =
        [("t.py", UNITTEST), ("reference.py", "def twice(n):\n    return n + 1 + n // 2\n")];
    let course =
        Course::with_problem("twice", "reference = 'reference.py'\nunit_tests = 't.py'", &files);
    assert_result(&course.judge("twice.py", RIGHT), "JE", "the reference fails `T.test_3`");
    course.edit("problems/twice/problem.toml", "'t.py'", "{ file = 't.py', skip = 'test_3' }");
    assert_result(&course.judge("twice.py", RIGHT), "AC", "passed 2 tests");
    course.edit("problems/twice/problem.toml", "test_3", "test_9");
    assert_result(&course.judge("twice.py", RIGHT), "JE", "`skip` names `test_9`");
    course.edit("problems/twice/t.py", "import unittest", "import unittest, no_such_package");
    assert_result(&course.judge("twice.py", RIGHT), "JE", "-m pip install no_such_package");
    course.write("problems/twice/t.py", "print(1)\n");
    course.refused(&["check", "twice.py"], "this file has no tests");
}
