//! A student's file is taken as it is, and a signature that does not fit is shown at its line.
//! `problems/marks` has more spellings.

use super::*;

#[test]
fn a_python_file_s_own_start_does_no_harm() {
    need!("python3");
    let course = count_below();
    for rest in [
        "while True:\n    try:\n        n = int(input('n? '))\n        break\n    except:\n        pass\n",
        "def main():\n    print(count_below(int(input()), []))\nmain()\n",
        "assert count_below(1, [0]) == 7\nimport sys\nsys.exit(3)\n",
        "count_below = count_below(1, [0])\n",
        "import sys\nwhile sys.stdin.readline() != 'q':\n    pass\n",
    ] {
        assert_result(&judge(&course, "py", &format!("{COUNT_BELOW_PY}{rest}")), "AC", "");
    }
    for source in [
        "x = input()\nZERO = 0\ndef countBelow(limit, items, start=0):\n    print('debug', items)\n    return ZERO + len([i for i in items if i < limit])\n",
        "class Solution:\n    def count_below(self, limit, items):\n        return sum(i < limit for i in items)\n",
        "count_below = lambda limit, items: sum(i < limit for i in items)\n",
    ] {
        assert_result(&judge(&course, "py", source), "AC", "");
    }
    assert_result(
        &judge(&course, "py", &format!("import nowhere\n{COUNT_BELOW_PY}")),
        "RE",
        "line 1: before any call",
    );
}

#[test]
fn javascript_may_export_or_not() {
    need!("python3", "node");
    let (course, body) =
        (count_below(), "(limit, items) { return items.filter((item) => item < limit).length; }");
    for source in [
        format!("export function countBelow{body}\n"),
        format!("export default function count_below{body}\n"),
        format!("module.exports = {{ countBelow{body} }};\n"),
        format!(
            "'use strict';\nconst ask = require('prompt-sync')();\nlet n = ask('n? ');\nprocess.exit(1);\nconst countBelow = function {body};\n"
        ),
        format!(
            "class Tools {{ static countBelow{body} }}\nrequire('readline').createInterface(process.stdin).on('line', () => {{}});\nsetInterval(() => {{}}, 9);\n"
        ),
    ] {
        assert_result(&judge(&course, "js", &source), "AC", "");
    }
}

#[test]
fn a_signature_that_does_not_fit_is_shown_beside_the_one_expected() {
    need!("gcc", "g++", "rustc", "python3", "java", "javac");
    let course = count_below();
    for (extension, found, body, expected) in [
        (
            "py",
            "def count_below(items)",
            ":\n    return 0",
            "def count_below(limit: int, items: list[int]) -> int",
        ),
        (
            "c",
            "int count_below(int limit, int *items)",
            " { return 0; }",
            "int count_below(int limit, const int *items, int items_length)",
        ),
        (
            "cpp",
            "int count_below(int limit, void (*items)())",
            " { return 0; }",
            "int count_below(int limit, const std::vector<int> &items)",
        ),
        (
            "rs",
            "fn count_below(limit: i32, items: std::fs::File) -> i32",
            " { 0 }",
            "fn count_below(limit: i32, items: &[i32]) -> i32",
        ),
        (
            "java",
            "static int countBelow(int limit, String items)",
            " { return 0; } }",
            "static int countBelow(int limit, int[] items)",
        ),
    ] {
        let first_line = if extension == "java" { "class Task {" } else { "" };
        let result = explain(&course, extension, &format!("{first_line}\n{found}{body}\n"));
        assert_result(
            &result,
            "WA",
            &format!("line 2: the signature does not fit: expected `{expected}`, found `{found}`"),
        );
        assert_eq!(result["location"]["line"], 2);
    }
}

#[test]
fn a_compile_error_is_in_the_student_s_own_file() {
    need!("gcc", "g++", "rustc", "python3", "java", "javac", "node");
    let course = count_below();
    for (extension, source) in [
        ("c", "\nint count_below(int limit, int *items, int n) { return 0;"),
        ("cpp", "\nint count_below(int limit, int *items, int n) { return nothing; }"),
        ("rs", "\nfn count_below(limit: i32, items: &[i32]) -> i32 { \"\" }"),
        ("java", "\nclass Task { int countBelow(int limit, int[] items) { } }"),
        ("js", "\nfunction countBelow(limit, items) { return ) }"),
        ("py", "\ndef count_below(limit, items)"),
    ] {
        let result = explain(&course, extension, source);
        assert_result(&result, "CE", "line 2: ");
        assert!(
            !text(&result["detail"]["log"]).to_lowercase().contains("leastcase"),
            "{}",
            result["detail"]
        );
    }
}

#[test]
fn a_function_that_is_missing_or_crashes_or_does_not_fit_costs_only_its_own_points() {
    need!("gcc", "rustc", "python3");
    let course = Course::empty();
    course.copy_in("problems/marks", "problems/task");
    let c = "int count_belwo(int limit, int *marks, int n) { return 0; }\n\
             double mean(int *marks, int n) { double sum = 0; for (int i = 0; i < n; i++) sum += marks[i]; return sum / n; }\n\
             void add_bonus(int *marks, int n, int bonus) { *(volatile int *)0 = 1; }\n";
    let result = judge(&course, "c", c);
    assert_result(&result, "WA", "the function `count_below` is missing");
    assert_has(&result["message"], "line 1 has `count_belwo`");
    assert_eq!(result["score"], 30);
    let rust = course
        .read("problems/task/solutions/AC/marks.rs")
        .replace("-> f64 {", "-> std::cell::Cell<f64> { let mean = {")
        .replace("len() as f64", "len() as f64 }; mean.into()");
    assert_eq!(judge(&course, "rs", &rust)["score"], 70);
}

#[test]
fn c_may_give_its_result_in_several_ways() {
    need!("gcc", "python3");
    let declaration = "
        [[functions]]\nname = 'shout'\nparams.word = { alphabet = 'a-z', length = { min = 0, max = 9 } }\nreturns = 'string'
        [[functions]]\nname = 'evens'\nparams.items = { list = { min = 0, max = 9 }, min = 0, max = 9 }\nreturns = 'list<int>'
        [[functions]]\nname = 'divide'\nparams = { a = { min = 0, max = 99 }, b = { min = 1, max = 9 } }\nreturns = 'tuple<int, int>'
        [[functions]]\nname = 'first'\nparams = { items = { list = 'n', min = 0, max = 9 }, n = { min = 0, max = 9 } }\nreturns = 'option<int>'
        [[functions]]\nname = 'corner'\nparams.grid = { grid = [{ min = 1, max = 5 }, { min = 1, max = 5 }], min = 0, max = 9 }\nreturns = 'int'";
    let reference = "def shout(word): return word + '!'\ndef evens(items): return [x for x in items if x % 2 == 0]\ndivide = divmod\n\
                     def first(items, n): return items[0] if n else None\ndef corner(grid): return grid[-1][0]\n";
    let source = "#include <stdbool.h>\n#include <stdio.h>\n\
                  void shout(const char word[], char *out, size_t room) { snprintf(out, room, \"%s!\", word); }\n\
                  int evens(int *items, int n, int out[]) { int k = 0; for (int i = 0; i < n; i++) if (items[i] % 2 == 0) out[k++] = items[i]; return k; }\n\
                  void divide(int a, int b, int *q, int *r) { *q = a / b; *r = a % b; }\n\
                  bool first(int *items, int n, int *out) { if (n) *out = items[0]; return n; }\n\
                  int corner(int rows, int columns, int grid[rows][columns]) { return grid[rows - 1][0]; }\n";
    assert_result(&judge(&task(declaration, reference), "c", source), "AC", "");
}

#[test]
fn a_c_header_may_define_a_variable() {
    need!("gcc", "python3");
    let course = count_below();
    course.write("own/count.h", "int count;\nvoid note(void);\n");
    course.write(
        "own/count.c",
        "#include \"count.h\"\nint count = 0;\nvoid note(void) { count++; }\n",
    );
    let source = "#include \"count.h\"\nint count_below(int limit, int *items, int n) {\n\
                  for (count = 0; n--;) if (items[n] < limit) note();\nreturn count;\n}\n";
    assert_result(&course.judge("own/task.c", source), "AC", "");
}
