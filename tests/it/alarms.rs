//! The alarm for a class that fails in one way.

use serde_json::{Value, json};

use crate::support::*;

/// The alarms of a saved class: so many each of a verdict and a message, after passing one test
/// or none. `#` in a message is the student's number.
fn alarms(kinds: &[(usize, &str, &str, bool)]) -> Vec<String> {
    let each = kinds.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.0));
    let results = each.enumerate().map(|(student, (_, verdict, message, passes_one))| {
        let test = |verdict| json!({"name": "1", "verdict": verdict, "cpu_ms": 1, "memory_kib": 1});
        json!({
            "student": format!("s{student:03}"),
            "problem": "sum",
            "verdict": verdict,
            "score": 0,
            "max_score": 100,
            "message": message.replace('#', &student.to_string()),
            "tests": [test(if *passes_one { "AC" } else { verdict })],
        })
    });
    let course = Course::empty();
    let saved = json!({"version": 1, "isolation": "full", "results": results.collect::<Value>()});
    course.write("results.json", saved.to_string());
    let report = course.json(&["report", "results.json"]);
    let alarms = report["alarms"].as_array().unwrap().iter();
    alarms.map(|alarm| format!("{} {}", alarm["students"], text(&alarm["verdict"]))).collect()
}

#[test]
fn most_of_a_class_failing_alike_raises_it() {
    let right = (3, "AC", "passed", true);
    let header = "line #: graphics.h: No such file or directory";
    assert_eq!(alarms(&[(5, "CE", header, false), right]), ["5 CE"]);
    assert_eq!(alarms(&[(5, "RE", "Error: Cannot find module 'x'", false), right]), ["5 RE"]);
    assert_eq!(alarms(&[(5, "JE", "javac is not installed", false), right]), ["5 JE"]);
    assert_eq!(alarms(&[(6, "RE", "it tried to read '# 3' as one integer", false)]), ["6 RE"]);
    assert_eq!(alarms(&[(12, "MISSING", "", false), right]), ["12 MISSING"]);
}

#[test]
fn a_hard_problem_or_a_tiny_class_does_not() {
    let right = (2, "AC", "passed", true);
    let classes: [&[_]; 7] = [
        &[(20, "WA", "line 1: expected `5`, got `6`", false)],
        &[(20, "TLE", "it exceeded the time limit", true), right],
        &[(20, "RE", "RecursionError", true)],
        &[(6, "RE", "IndexError", false), right],
        &[(3, "CE", "expected `;`", false)],
        &[(4, "CE", "expected `;`", false), (3, "CE", "no `x`", false), right],
        &[(5, "MISSING", "", false), right, right],
    ];
    for class in classes {
        assert_eq!(alarms(class), [""; 0], "{class:?}");
    }
}

#[test]
fn it_stands_above_the_table_or_else_on_standard_error() {
    need!("python3");
    let course = Course::sum("");
    for student in 1..=5 {
        let program = format!("{}import not_installed\n{SUM_PY}", "\n".repeat(student));
        course.write(&format!("submissions/s00{student}/sum.py"), program);
    }
    course.write("submissions/s006/sum.py", SUM_PY);
    let (words, module) = ("sum: 5 of 6 programs", "not_installed");
    let saved = course.run(&["grade", "--out=results.json"]);
    assert!(saved.stderr.contains(words) && saved.stderr.contains(module), "{}", saved.stderr);

    let report = |format: &str| course.run(&["report", "results.json", "--format", format]);
    let table = report("text");
    assert!(table.stdout.starts_with(&format!("alarm: {words}")), "{}", table.stdout);
    assert!(!table.stderr.contains(words));
    assert!(report("markdown").stdout.starts_with(&format!("> **Alarm:** {words}")));
    assert_has(report("html").stdout, &format!("\"alarms\":[\"{words}"));
    let csv = report("csv");
    assert!(csv.stderr.contains(words) && !csv.stdout.contains(words));
}
