//! The commands, exit codes and JSON that outside scripts rely on.

use std::process::Stdio;

use serde_json::json;

use crate::support::*;

#[test]
fn the_json_document_has_its_fixed_shape() {
    need!("gcc");
    let course = Course::sum(DECLARED);
    course.write("submissions/s017/sum.c", SUM_C.replace("a + b", "a + b + 2 * (b > 6)"));
    for command in [&["grade"][..], &["check", "submissions/s017/sum.c"]] {
        let mut report = course.json(command);
        assert!(["full", "partial", "none"].contains(&text(&report["isolation"].take())));
        let tests = report["results"][0]["tests"].take();
        assert_eq!((&tests[0]["name"], &tests[0]["verdict"]), (&json!("test/1"), &json!("AC")));
        assert!(tests[0]["cpu_ms"].is_f64() && tests[0]["memory_kib"].as_u64().unwrap() > 0);
        let result = json!({
            "student": "s017", "problem": "sum", "file": "submissions/s017/sum.c", "language": "c",
            "verdict": "WA", "score": 0, "max_score": 100, "message": "line 1: expected `8`, got `10`",
            "counterexample": {"input": "1 7\n", "expected": "8\n", "actual": "10\n"},
            "location": null, "growth": null, "hints": [], "late": false, "points": 0, "seed": 0,
            "source_hash": blake3::hash(course.read("submissions/s017/sum.c").as_bytes()).to_string(),
        });
        for (found, fixed) in [
            (&report, json!({"version": 1, "seed": 0, "warnings": []})),
            (&report["results"][0], result),
        ] {
            for (key, value) in fixed.as_object().unwrap() {
                assert_eq!(found.get(key), Some(value), "{key}");
            }
        }
        assert_eq!(
            (results(&report).len(), text(&report["results"][0]["problem_hash"]).len()),
            (1, 64)
        );
        assert_has(&report["results"][0]["toolchain"], "gcc");
    }
    assert_eq!(
        course.json(&["grade", "--no-explain"])["results"][0]["counterexample"],
        json!(null)
    );
}

#[test]
fn exit_codes_follow_the_outcome() {
    need!("gcc");
    let course = Course::sum(DECLARED);
    course.write("right.c", SUM_C);
    course.write("submissions/s001/sum.c", SUM_C.replace('+', "-"));
    course.write("bad.in", "1 100\n");
    let cases: [(&[&str], i32, &str); 15] = [
        (&["check", "rigth.c"], 2, "did you mean right.c?"),
        (&["right.c"], 2, "run `leastcase check right.c`"),
        (&["check", "right.c", "--problems", "."], 0, "AC sum"),
        (&["report", "submissions"], 2, "first run `leastcase grade submissions --out"),
        (&["grade"], 0, "s001     WA"),
        (&["check", "right.c", "--problem", "sum"], 0, "AC sum"),
        (&["check", "submissions/s001/sum.c"], 1, "WA sum"),
        (&["validate", "sum", "problems/sum/tests/1.in"], 0, "is a valid input"),
        (&["validate", "sum", "bad.in"], 1, "line 1: `b` is 100, more than its maximum of 99"),
        (&["validate", "sun", "bad.in"], 2, "did you mean `sum`?"),
        (&["check", "absent.c"], 2, "absent.c: No such file"),
        (&["check", "bad.in"], 2, "is not an executable, a script, or a source"),
        (&["grade", "absent"], 2, "absent is not a folder"),
        (&["grade", "--problems", "absent"], 2, "absent: No such file"),
        (&["grade", "--jobs", "0"], 2, "--jobs"),
    ];
    for (arguments, code, part) in cases {
        let done = course.run(arguments);
        assert_eq!(done.code, code, "{arguments:?}");
        assert_has(if code == 2 { done.stderr } else { done.stdout }, part);
    }
}

#[test]
fn tests_are_written_flat_and_depend_only_on_the_seed() {
    need!("gcc");
    let course = Course::sum(DECLARED);
    let written = |folder: &str, seed: &str| {
        let report = course.json(&["tests", "sum", "--out", folder, "--seed", seed, "--no-cache"]);
        let read = |test: &serde_json::Value| {
            ["input", "answer"].map(|key| course.read(&format!("{folder}/{}", text(&test[key]))))
        };
        report["tests"].as_array().unwrap().iter().map(read).collect::<Vec<_>>()
    };
    let tests = written("first", "1");
    assert_eq!(course.path("first").read_dir().unwrap().count(), 2 * tests.len());
    assert!(tests.len() > 20 && tests == written("again", "1") && tests != written("other", "2"));
    for [input, answer] in tests {
        assert_eq!(
            input
                .split_whitespace()
                .map(|word| word.parse::<u32>().unwrap())
                .sum::<u32>()
                .to_string(),
            answer.trim()
        );
    }
}

#[test]
fn a_student_can_save_the_failing_input_and_try_their_own() {
    need!("gcc");
    let course = Course::sum(DECLARED);
    course.write("sum.c", SUM_C.replace("a + b", "a * b"));
    assert_eq!(course.run(&["check", "sum.c", "--save-input", "failing.in"]).code, 1);
    assert_eq!(course.read("failing.in"), "1 1\n");
    course.run(&["check", "sum.c", "--no-explain", "--save-input", "failing.in"]);
    assert_eq!(course.read("failing.in"), "2 3\n");
    assert_has(course.run(&["check", "sum.c", "--save-input", "sum.c"]).stderr, "not overwritten");

    let try_input = |input: &str| {
        run(course
            .command(&["check", "sum.c", "--input", "-"])
            .stdin(std::fs::File::open(course.write("own.in", input)).unwrap()))
    };
    assert_has(
        try_input("2 2").stdout,
        "2 2  ← a = 2, b = 2\n\n  Expected  Yours\n  4         4\n",
    );
    assert_has(try_input("3 4").stdout, "1 - 7\n  1 + 12\n");
    assert_eq!(["2 2", "3 4", "0 0"].map(|input| try_input(input).code), [0, 1, 2]);
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    need!("gcc", "script");
    let course = Course::sum("");
    course.write("submissions/s001/sum.c", SUM_C);
    course.write("submissions/s002/sum.c", SUM_C);
    let in_terminal = |no_color: &str| {
        let mut script = course.program("script");
        run(script
            .args(["-qec", "\"$LEASTCASE\" grade", "/dev/null"])
            .env("LEASTCASE", LEASTCASE)
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color))
        .stdout
    };
    let green = "\x1B[32m";
    assert_has(in_terminal(""), green);
    assert_has(in_terminal(""), "grading ");
    assert!(!in_terminal("1").contains(green));
    let piped = course.run(&["grade"]);
    assert!(!piped.stdout.contains('\x1B') && !piped.stderr.contains("grading"));
}

#[test]
fn a_closed_pipe_is_quiet() {
    need!("gcc");
    let course = Course::sum("");
    course.write("submissions/s001/sum.c", SUM_C);
    let mut grader =
        course.command(&["grade"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(grader.stdout.take());
    let output = grader.wait_with_output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"));
}

#[test]
fn verbose_logs_to_standard_error_and_changes_no_result() {
    need!("gcc");
    let course = Course::sum("");
    course.write("submissions/s\u{1B}[2J/sum.c", SUM_C);
    let first = course.ok(&["grade", "--verbose"]);
    for part in ["building", "test=\"test/1\" verdict=\"AC\"", "problem=\"sum\""] {
        assert_has(&first.stderr, part);
    }
    assert!(!first.stderr.contains('\u{1B}'), "{}", first.stderr);
    assert_has(course.ok(&["grade", "--verbose"]).stderr, "the result is in the cache");
    let quiet = course.ok(&["grade"]);
    assert_eq!(quiet.stdout, first.stdout);
    assert!(!quiet.stderr.contains("cache"));
}
