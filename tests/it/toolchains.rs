//! A right program is accepted however the machine's tools are installed, and whatever their version.

use std::path::Path;

use serde_json::Value;

use crate::support::*;

const LEVELS: [&str; 2] = ["full", "partial"];

/// `variables` are set for the grader.
fn check(course: &Course, file: &str, level: &str, variables: &[(&str, &Path)]) -> Value {
    let mut command = course.command(&["check", file, "--format=json", "--isolation", level]);
    run(command.envs(variables.iter().copied())).json()["results"][0].take()
}

/// Returns the folder for its packages.
fn make_environment(course: &Course, folder: &str, options: &[&str]) -> String {
    let made =
        run(course.program("python3").args(["-m", "venv", "--without-pip", folder]).args(options));
    assert_eq!(made.code, 0, "{}", made.stderr);
    let version = course.path(folder).join("lib").read_dir().unwrap().next().unwrap().unwrap();
    format!("{folder}/lib/{}/site-packages", version.file_name().display())
}

const ADDER: &str = "def add(a, b): return a + b\n";
const USES_ADDER: &str = "from adder import add\nprint(add(*map(int, input().split())))\n";

#[test]
fn the_active_virtual_environment_s_packages_import_and_the_course_stays_hidden() {
    need!("python3");
    for (folder, options) in [(".venv", &[][..]), ("home/envs/course", &["--copies"]), (".", &[])] {
        let course = Course::sum("");
        let packages = make_environment(&course, folder, options);
        course.write(&format!("{packages}/adder/__init__.py"), ADDER);
        let secrets = [
            course.path("problems/sum/tests/1.ans"),
            course.write("roster.csv", ""),
            course.write("home/diary", ""),
        ];
        let peeks = format!(
            "for secret in {secrets:?}:\n    try: print(open(secret))\n    except OSError: pass\n"
        );
        let pool = "import multiprocessing, os\nmultiprocessing.Lock()\nassert os.system('python3 -c \"import adder\"') == 0\n";
        course.write("sum.py", format!("{peeks}{pool}{USES_ADDER}"));
        let (bin, home) = (course.path(folder).join("bin"), course.path("home"));
        for level in LEVELS {
            let result = check(&course, "sum.py", level, &[("PATH", &bin), ("HOME", &home)]);
            assert_result(&result, "AC", "");
        }
    }
}

#[test]
fn the_cache_notices_the_environment_and_its_packages() {
    need!("gcc", "python3");
    let course = Course::sum(DECLARED);
    let packages = make_environment(&course, "env", &[]);
    course.write("sum.py", USES_ADDER);
    let judge = || check(&course, "sum.py", "full", &[("VIRTUAL_ENV", &course.path("env"))]);
    assert_result(&judge(), "RE", "No module named 'adder'");
    course.write(&format!("{packages}/adder/__init__.py"), ADDER);
    assert_result(&judge(), "AC", "");
    assert_result(&check(&course, "sum.py", "full", &[]), "RE", "No module named 'adder'");

    // Shrinking starts Python in another way, which must find the package too.
    course
        .write(&format!("{packages}/adder/__init__.py"), ADDER.replace("a + b", "a + b + (a > 6)"));
    assert_eq!(judge()["counterexample"]["input"], "7 1\n");
}

#[test]
fn packages_installed_for_the_user_import() {
    need!("python3");
    let (course, asks) =
        (Course::sum(""), ["-c", "import site; print(site.getusersitepackages())"]);
    let home = course.path("home");
    let packages = run(course.program("python3").args(asks).env("HOME", &home)).stdout;
    course.write(&format!("{}/adder.py", packages.trim()), ADDER);
    course.write("sum.py", USES_ADDER);
    for level in LEVELS {
        assert_result(&check(&course, "sum.py", level, &[("HOME", &home)]), "AC", "");
    }
}

#[test]
fn make_builds_beside_the_sources() {
    need!("gcc", "make");
    let course = Course::sum("");
    course.write(
        "leastcase.toml",
        "[languages.c]\nbuild = \"sh -c 'make main && cp main {out}/program'\"",
    );
    course.write("sum.c", SUM_C);
    for level in LEVELS {
        assert_result(&check(&course, "sum.c", level, &[]), "AC", "");
    }
}

#[test]
fn go_builds_as_the_manual_says() {
    need!("go");
    let course = Course::sum("");
    let language = "extensions = ['go']\nbuild = 'go build -o {out}/program {sources}'\nrun = '{folder}/program'";
    course.write("leastcase.toml", format!("[languages.go]\n{language}"));
    // It imports nothing, since Go would first compile that too.
    course.write("sum.go", "package main\nfunc main() { print(5) }\n");
    for level in LEVELS {
        assert_result(&check(&course, "sum.go", level, &[]), "WA", "printed nothing");
    }
}

#[test]
fn a_large_array_with_a_first_value_builds_or_is_named() {
    need!("gcc");
    let course = Course::sum("");
    let with_array = |length: u32| {
        format!("int memo[{length}] = {{-1}};\n{}", SUM_C.replace("a + b", "a + b + memo[a]"))
    };
    assert_result(&course.judge("sum.c", with_array(40_000_000)), "AC", "");
    let result = course.judge("sum.c", with_array(450_000_000));
    assert_result(&result, "CE", "memo");
    assert_result(&result, "CE", "1800000000 bytes");
}

/// Each builds with GCC 12 and no flags, and with no later version.
const OLD_STYLE: [(&str, &str); 9] = [
    ("c", "int main() { printf(\"%d\", abs(-5)); }"),
    ("c", "main() { puts(\"5\"); }"),
    ("c", "int main() { int none = (void *)0; putchar('5' + none); }"),
    ("c", "void say(int *p) { puts(\"5\"); } int main() { long n; say(&n); }"),
    ("c", "int say() { puts(\"5\"); return; } int main() { say(); }"),
    (
        "c",
        "typedef int bool; int say(); int main() { say(5); } int say(bool n) { printf(\"%d\", n); }",
    ),
    ("cpp", "#include <iostream>\nint main() { uint64_t n = 5; std::cout << n; }"),
    (
        "cpp",
        "#include <cstdio>\n#include <functional>\nint main() { char s[] = \"5\"; std::sort(s, s); puts(s); }",
    ),
    (
        "cpp",
        "#include <cstdio>\ntemplate <class T> struct S { int f() { return this->x; } };\nint main() { puts(\"5\"); }",
    ),
];

/// `LEASTCASE_TEST_COMPILERS` lists folders that hold other versions of `gcc` and `g++`.
#[test]
fn old_style_code_is_judged_alike_by_every_compiler() {
    need!("gcc", "g++");
    let usual = which::which("gcc").unwrap().with_file_name("");
    let others = std::env::var_os("LEASTCASE_TEST_COMPILERS");
    for folder in [usual].into_iter().chain(others.iter().flat_map(std::env::split_paths)) {
        let course = Course::sum("");
        for (index, (extension, source)) in OLD_STYLE.iter().enumerate() {
            course.write(&format!("submissions/s00{index}/sum.{extension}"), source);
        }
        course.write("submissions/s009/sum.c", "int main() { return 0 }");
        let report = run(course.command(&["grade", "--format=json"]).env("PATH", &folder)).json();
        let (broken, right) = results(&report).split_last().unwrap();
        assert_eq!(right.len(), OLD_STYLE.len());
        right.iter().for_each(|result| assert_result(result, "AC", ""));
        assert_result(broken, "CE", "expected");
        assert!(!broken.to_string().contains("permissive"), "{broken}");
    }
}
