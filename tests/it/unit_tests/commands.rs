//! Commands that write TAP or JUnit XML.

use crate::support::*;

const TESTS: &str = "#include <stdio.h>\n#include <stdlib.h>\nint twice(int);\nint main(int count, char **words) {\n\
    for (int n = 1; n <= 3; n++)\n    if (count < 2 || words[1][8] - '0' == n)\n\
    printf(\"%sok %d - doubles %d\\n\", twice(n) == n + n ? \"\" : \"not \", n, n);\n}\n";

fn on_two(statement: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint twice(int n) {{ if (n == 2) {{ {statement} }} return 2 * n; }}\n"
    )
}

#[test]
fn tap_is_held_to_the_reference_s_list() {
    need!("gcc", "stdbuf");
    let course = Course::with_problem(
        "twice",
        "reference = 'reference.c'\n[unit_tests]\nbuild = 'gcc -o tests tests.c twice.c'\ncommand = './tests'\n",
        &[("tests.c", TESTS), ("reference.c", &on_two(""))],
    );
    let verdicts = |statement| checklist(&course.judge("twice.c", on_two(statement)));
    assert_eq!(verdicts(""), "AC AC AC");
    assert_eq!(verdicts("return 0;"), "AC WA AC");
    assert_eq!(verdicts("abort();"), "AC RE RE");
    assert_eq!(verdicts("puts(\"ok 2 - doubles 2\"); return 0;"), "AC WA AC");
    assert_eq!(verdicts("puts(\"ok 2\\nok 3\\n1..3\"); exit(0);"), "AC RE RE");
    assert_result(
        &course.judge("twice.c", "int half(int n) { return n / 2; }"),
        "CE",
        "undefined reference",
    );

    course.edit("problems/twice/problem.toml", "command =", "one = './tests {test}'\ncommand =");
    assert_eq!(verdicts("abort();"), "AC RE AC");
}

#[test]
fn a_report_in_a_file_is_never_the_student_s_own() {
    need!("python3");
    let script = "import twice\nwrong = '' if twice.twice(3) == 6 else '<failure message=\"not six\"/>'\n\
        open('out.xml', 'w').write(f'<testsuite><testcase name=\"three\">{wrong}</testcase></testsuite>')\n";
    let course = Course::with_problem(
        "twice",
        "reference = 'r.py'\nunit_tests = { command = 'python3 run.py', report = 'out.xml' }",
        &[("run.py", script), ("r.py", super::python::RIGHT)],
    );
    assert_result(&course.judge("twice.py", super::python::RIGHT), "AC", "passed 1 test");
    assert_result(&course.judge("twice.py", "def twice(n):\n    return 0\n"), "WA", "not six");
    let forged = "<testsuite><testcase name=\"three\"/></testsuite>";
    let result = course
        .hand_in(&[("twice/twice.py", "exit(len('out.xml') * 0)\n"), ("twice/out.xml", forged)]);
    assert_eq!(result["score"], 0);
}
