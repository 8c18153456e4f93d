//! The line, the cause and the growth.

use serde_json::{Value, json};

use crate::support::*;

const NUMBER: &str =
    "[input]\nlayout = 'a b'\nvalues = { a = { min = 0, max = 90 }, b = { min = 0, max = 90 } }";

#[track_caller]
fn assert_line(name: &str, source: &str, verdict: &str, line: u64, cause: &str) {
    let result = Course::sum("").explain(name, source);
    assert_result(&result, verdict, cause);
    assert_eq!(result["location"], json!({"line": line, "file": name}), "{}", result["message"]);
}

#[test]
fn a_crash_in_c_or_cpp_gets_the_student_s_line() {
    need!("gcc", "g++");
    let programs = [
        (
            "sum.c",
            "#include <stdio.h>\nint main(void) {\n  int *volatile p = 0;\n  return *p;\n}",
            4,
            "null pointer",
        ),
        (
            "sum.c",
            "#include <stdio.h>\nint main(void) {\n  int a, b;\n  scanf(\"%d %d\", &a, &b);\n  return b / (a - 2);\n}",
            5,
            "by zero",
        ),
        (
            "sum.c",
            "#include <stdio.h>\nint main(void) {\n  char *volatile p = (char *)8;\n  puts(p);\n}",
            4,
            "pointer",
        ),
        (
            "Sum (1).cpp",
            "#include <vector>\nint f(std::vector<int> &v) {\n  return v.at(7);\n}\nint main() {\n  std::vector<int> v(2);\n  return f(v);\n}",
            3,
            "out of range",
        ),
        (
            "sum.cpp",
            "#include <vector>\nint main() {\n  std::vector<int> v(2);\n  volatile int i = 1 << 30;\n  return v[i];\n}",
            5,
            "past the end",
        ),
    ];
    for (name, source, line, cause) in programs {
        assert_line(name, source, "RE", line, cause);
    }
}

#[test]
fn a_traceback_or_a_panic_gives_the_innermost_own_line() {
    need!("python3", "rustc", "node", "java", "javac");
    let programs = [
        (
            "sum.py",
            "import json\ndef f():\n    return json.loads('{')\nf()\n",
            3,
            "JSONDecodeError",
        ),
        (
            "sum.py",
            "try:\n    [][0]\nexcept IndexError:\n    input()\n    input()\n",
            5,
            "more input than there is",
        ),
        (
            "sum.rs",
            "fn main() {\n    let v = vec![1];\n    println!(\"{}\", v[v.len()]);\n}",
            3,
            "index out of bounds",
        ),
        (
            "sum.rs",
            "fn main() {\n    let n = std::hint::black_box(usize::MAX);\n    println!(\"{}\", \"ab\".repeat(n));\n}",
            3,
            "capacity overflow",
        ),
        (
            "sum.js",
            "function f() {\n  return require('fs').readFileSync({});\n}\nf();\n",
            2,
            "TypeError",
        ),
        (
            "sum.java",
            "public class Mine {\n  public static void main(String[] a) {\n    new java.util.ArrayList<Integer>().get(2);\n  }\n}",
            3,
            "IndexOutOfBoundsException",
        ),
    ];
    for (name, source, line, cause) in programs {
        assert_line(name, source, "RE", line, cause);
    }
}

#[test]
fn a_compile_error_has_its_line() {
    need!("gcc", "g++", "python3", "rustc", "node", "java", "javac");
    let programs = [
        ("sum.c", "int main(void) {\n  return x;\n}", 2, "undeclared"),
        (
            "sum.cpp",
            "#include <algorithm>\nstruct P {} p[2];\nint main() {\n  std::sort(p, p + 2);\n}",
            4,
            "operator<",
        ),
        ("sum.rs", "fn main() {\n    let x: u8 = \"\";\n}", 2, "mismatched types"),
        ("sum.py", "x = 1\nif x\n    pass\n", 2, "SyntaxError"),
        ("sum.js", "let a;\nlet a;\n", 2, "already been declared"),
        ("sum.java", "public class A {\n  int x = \"\";\n}", 2, "incompatible types"),
    ];
    for (name, source, line, cause) in programs {
        assert_line(name, source, "CE", line, cause);
    }
    assert_eq!(Course::sum("").judge("sum.c", programs[0].1)["location"], Value::Null);
}

#[test]
fn sanitizers_suggest_a_cause_and_never_change_a_verdict() {
    need!("gcc");
    let reads_past_the_end = |answer: u32| {
        format!(
            "#include <stdio.h>\nint a[2], b[9];\nint main(void) {{\n  volatile int i = 2, x = a[i];\n  puts(\"{answer}\");\n}}"
        )
    };
    assert_result(&Course::sum("").explain("sum.c", reads_past_the_end(5)), "AC", "");
    let wrong = Course::sum("").explain("sum.c", reads_past_the_end(9));
    assert_eq!((text(&wrong["verdict"]), &wrong["location"]), ("WA", &Value::Null));
    assert_has(&wrong["hints"], "likely cause: line 4: index 2 is out of bounds");

    let endless = Course::sum("").explain("sum.c", "int f(int n) { volatile int x = n; return f(n + 1) + x; }\nint main(void) { return f(0); }");
    assert_result(&endless, "MLE", "");
    assert_has(&endless["hints"], "line 1: the stack overflowed");
}

#[test]
fn the_kind_of_failure_is_held_fixed() {
    need!("gcc", "python3");
    let course = Course::with_test(NUMBER, "80 3\n", "83\n");
    let result = course.explain(
        "sum.py",
        "a, b = map(int, input().split())\nif a > 40: [][0]\nif a > 20: 1 // 0\nprint(0)",
    );
    assert_result(&result, "RE", "IndexError");
    assert_eq!(result["counterexample"]["input"], "41 0\n");
}

#[test]
fn without_a_declared_input_the_smallest_failing_test_is_shown() {
    need!("python3");
    let course = Course::with_test("", "1000 1000\n", "2000\n");
    for (name, input, answer) in [("2", "100 100", "200"), ("3", "1 1", "2"), ("4", "10 10", "20")]
    {
        course.write(&format!("problems/sum/tests/{name}.in"), input);
        course.write(&format!("problems/sum/tests/{name}.ans"), answer);
    }
    assert_eq!(
        course.explain("sum.py", "print(2)")["counterexample"],
        json!({"input": "10 10\n", "expected": "20\n", "actual": "2\n"})
    );
}

#[test]
fn a_program_whose_output_varies_is_told_so() {
    need!("gcc", "python3");
    let course = Course::sum(NUMBER);
    assert_has(
        &course.explain("sum.py", "import random\nprint(random.random())")["hints"],
        "varies between runs",
    );
    assert_eq!(course.explain("sum.py", "print(*{'a', 'b', 'c', 'd'})")["hints"], json!([]));
}

fn quick_course(input: &str) -> Course {
    let course = Course::sum(input);
    course.edit("problems/sum/problem.toml", "\"1s\"", "\"400ms\"");
    course
}

#[test]
fn an_endless_loop_is_shrunk_and_told_from_waiting_for_input() {
    need!("gcc");
    let with = |code: &str| SUM_C.replace("    printf", &format!("    {code}\n    printf"));
    let endless = quick_course(NUMBER).explain(
        "sum.c",
        with("for (volatile long i = b; i != 0 && b > 2; i -= 2) if (i < 0) i = 1;"),
    );
    assert_result(&endless, "TLE", "time limit");
    assert_eq!(
        (text(&endless["counterexample"]["input"]), &endless["growth"]),
        ("0 3\n", &Value::Null)
    );
    assert_has(&endless["hints"], "a loop that never ends");

    let hungry = quick_course(NUMBER)
        .explain("sum.c", with("long c = 1; while (c != 0) scanf(\"%ld\", &c);"));
    assert_has(&hungry["hints"], "waiting for more input");
}

#[test]
fn exponential_time_is_not_called_an_endless_loop() {
    need!("gcc");
    let slow = SUM_C.replace("int main", "long f(long n) { volatile long one = 1; return n < 2 ? one : f(n - 1) + f(n - 2); }\nint main").replace("a + b", "a + b + !f(a)");
    let result = quick_course(NUMBER).explain("sum.c", slow);
    assert_eq!(
        (text(&result["verdict"]), &result["growth"], &result["counterexample"]),
        ("TLE", &Value::Null, &Value::Null)
    );
    assert_has(&result["hints"], "probably exponentially");
}

#[test]
fn a_linear_program_with_slow_input_is_not_called_quadratic() {
    need!("gcc");
    let course = quick_course(
        "[input]\nlayout = \"n\\na\"\nvalues = { n = { min = 1, max = 1e6 }, a = { list = 'n', min = 1e8, max = 1e9 } }",
    );
    course.write("problems/sum/tests/1.in", "1\n100000000\n");
    course.write("problems/sum/tests/1.ans", "2\n");
    let count_lines = |next: &str| {
        format!(
            "#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ char c; int lines = 0; while ({next}) lines += c == 10; printf(\"%d\\n\", lines); }}"
        )
    };
    course.write("problems/sum/reference.c", count_lines("(c = getchar()) > 0"));
    let result = course.explain("sum.c", count_lines("read(0, &c, 1) > 0"));
    assert_result(&result, "TLE", "");
    assert!(
        result["growth"]["exponent"].as_f64().is_some_and(|exponent| exponent < 1.45),
        "{}",
        result["hints"]
    );
    assert_has(&result["hints"], "slow input or output");
}

#[test]
fn a_grid_is_drawn() {
    need!("python3");
    let (classics, wrong) =
        (repository("tests/data/classics"), repository("tests/data/classics/maze/wrong.py"));
    let shown = Course::empty()
        .run(&["check", wrong.to_str().unwrap(), "--problems", classics.to_str().unwrap()])
        .stdout;
    assert_has(shown, "  maze  1\n  1     E\n  2     S\n");
}

#[test]
fn a_counterexample_fails_under_the_command_that_judges() {
    need!("gcc", "python3");
    let course = Course::with_test(NUMBER, "80 3\n", "83\n");
    course
        .write("leastcase.toml", "[languages.python]\nquick_run = ['python3', '-c', 'print(-1)']");
    let result = course.explain("sum.py", SUM_PY.replace("a + b", "a + b if a < 7 else 0"));
    assert_eq!(
        result["counterexample"],
        json!({"input": "7 0\n", "expected": "7\n", "actual": "0\n"})
    );
}
