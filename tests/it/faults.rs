//! The grader's own trouble is never charged to a student.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use walkdir::WalkDir;

use crate::support::*;

#[track_caller]
fn assert_je(course: &Course, file: &str, source: &str, reason: &str) {
    course.write(file, source);
    let checked = course.run(&["check", file, "--format=json"]);
    assert_result(&checked.json()["results"][0], "JE", reason);
    assert_eq!((checked.code, &checked.json()["results"][0]["score"]), (2, &Value::Null));
}

#[test]
fn a_missing_or_broken_toolchain_is_je() {
    need!("gcc", "python3");
    let course = Course::sum("");
    course.write("leastcase.toml", "[languages.c]\nbuild = ['no-such-compiler']");
    assert_je(&course, "sum.c", SUM_C, "C needs `no-such-compiler`, which is not installed");
    course.write(
        "leastcase.toml",
        "[languages.c]\nbuild = 'gcc -nostdinc -o {out}/program {sources}'",
    );
    assert_je(&course, "sum.c", SUM_C, "fails even on an empty program");
    course.write("leastcase.toml", "[languages.python]\nrun = 'python3 --no-such-option {source}'");
    assert_je(&course, "sum.py", SUM_PY, "fails even on an empty program");
    assert_je(&course, "sum.exe", "MZ for another system", "cannot be started on this machine");

    std::fs::remove_file(course.path("leastcase.toml")).unwrap();
    assert_result(&course.judge("sum.c", SUM_C), "AC", "");
}

#[test]
fn no_words_or_exit_code_earn_a_je() {
    need!("gcc", "python3");
    let course = Course::sum("");
    let lacks_library =
        "./sum: error while loading shared libraries: libx.so: cannot open shared object file";
    let lacks_version = "./sum: libc.so.6: version `GLIBC_9.9' not found (required by ./sum)";
    let says = |words: &str, code| {
        format!(
            "#include <stdio.h>\nint main() {{ puts(\"libx.so => not found\"); fputs({words:?}, stderr); return {code}; }}"
        )
    };
    for (words, code) in [(lacks_library, 127), (lacks_version, 1), ("the sandbox failed", 2)] {
        assert_result(&course.judge("sum.c", says(words, code)), "RE", "exit code");
        course.compile_c(&course.path("sum.c"), "ready/sum");
        assert_result(&course.json(&["check", "ready/sum"])["results"][0], "RE", "exit code");
    }
    let python = format!("import sys\nprint({lacks_library:?}, file=sys.stderr)\nsys.exit(127)");
    assert_result(&course.judge("sum.py", python), "RE", "exit code 127");
    for words in ["Killed signal terminated program cc1", "No space left on device"] {
        assert_result(&course.judge("sum.c", format!("#error {words}\n{SUM_C}")), "CE", "");
    }
    let kills_itself = "#include <signal.h>\nint main() { raise(SIGKILL); }";
    assert_result(&course.judge("sum.c", kills_itself), "RE", "SIGKILL");
}

#[test]
fn a_program_cannot_make_the_sandbox_fail() {
    need!("gcc");
    let course = Course::sum("").for_an_ordinary_user();
    course.edit("problems/sum/problem.toml", "\"1s\"", "\"200ms\"");
    let nests = "for (int i = 0; i < 400; i++) mkdir(\"a\", 0700), chdir(\"a\"); for (; !chdir(\"..\") && !chmod(\"a\", 0500););";
    for (body, verdict) in [("if (!vfork()) pause();", "TLE"), (nests, "WA")] {
        course.write(
            "sum.c",
            format!("#include <sys/stat.h>\n#include <unistd.h>\nint main() {{ {body} }}"),
        );
        for level in ["full", "partial"] {
            let report = course.json(&["check", "sum.c", "--no-explain", "--isolation", level]);
            assert_result(&report["results"][0], verdict, "");
        }
    }
}

#[test]
fn an_executable_whose_library_is_missing_is_je() {
    need!("gcc");
    let course = Course::sum("");
    course.write("gone.c", "int gone(void) { return 0; }");
    course.write("main.c", "int gone(void); int main() { return gone(); }");
    for line in ["-shared -o libgone.so gone.c", "-o sum main.c -L. -lgone"] {
        assert_eq!(run(course.program("gcc").args(line.split(' '))).code, 0);
    }
    assert_result(&course.json(&["check", "sum"])["results"][0], "JE", "libgone.so => not found");
}

#[test]
fn a_failing_reference_or_generator_is_je() {
    need!("gcc", "python3");
    let course = Course::sum("");
    course.edit("problems/sum/problem.toml", "\"1s\"", "\"100ms\"");
    course.write("problems/sum/tests/2.in", "4 5\n");
    let references = [
        ("int main() { return 1; }", "test test/2: the reference failed"),
        ("int main() { for (;;); }", "time limit"),
        ("int main( {", "the reference does not build: reference.c, line 1"),
    ];
    for (reference, reason) in references {
        course.write("problems/sum/reference.c", reference);
        assert_je(&course, "sum.c", SUM_C, reason);
    }

    course.write("problems/sum/reference.c", SUM_C);
    let empty = course.write("problems/sum/tests/2.ans", "");
    assert_je(&course, "sum.c", SUM_C, "2.ans is empty, but the reference prints an answer");
    std::fs::remove_file(empty).unwrap();

    let slow = SUM_C.replace("long a, b;", "long a, b, clock(void); while (clock() < 300000);");
    course.write("problems/sum/reference.c", &slow);
    assert_je(&course, "sum.c", &slow, "the reference itself needs");

    let course = Course::sum(
        "[[generators]]\nprogram = 'make.py'\n[input]\ngenerate = false\nlayout = 'a b'\nvalues = { a = { min = 1, max = 9 }, b = { min = 1, max = 9 } }",
    );
    for (generator, reason) in [
        ("exit(4)", "the generator failed: it ended with exit code 4"),
        ("print(1, 10)", "`b` is 10"),
    ] {
        course.write("problems/sum/make.py", generator);
        assert_je(&course, "sum.c", SUM_C, reason);
    }
}

fn small_class() -> Course {
    let course = Course::sum("");
    course.write("problems/sum/tests/2.in", "4 5\n");
    course.write("submissions/s001/sum.c", SUM_C);
    course.write("submissions/s002/sum.c", SUM_C.replace("a + b", "5L"));
    course
}

const SMALL_CLASS: [&str; 2] = ["s001 sum AC", "s002 sum WA"];

fn cache_files(course: &Course) -> Vec<std::path::PathBuf> {
    WalkDir::new(course.path("cache"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

#[test]
fn a_damaged_cache_changes_no_verdict() {
    need!("gcc");
    let course = small_class();
    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes[0] ^= 1, |bytes| bytes.truncate(bytes.len() / 2), Vec::clear];
    assert_eq!(verdicts(&course.json(&["grade"])), SMALL_CLASS);
    for damage in damages {
        assert!(cache_files(&course).len() >= 5);
        for file in cache_files(&course) {
            let mut bytes = std::fs::read(&file).unwrap();
            damage(&mut bytes);
            std::fs::write(file, bytes).unwrap();
        }
        assert_eq!(verdicts(&course.json(&["grade"])), SMALL_CLASS);
    }
}

#[test]
fn a_read_only_or_full_cache_changes_no_verdict() {
    need!("gcc", "unshare");
    let course = small_class().for_an_ordinary_user();
    let assert_graded = |report: Value, cause: &str| {
        assert_eq!(verdicts(&report), SMALL_CLASS);
        assert_has(&report["warnings"], cause);
    };
    std::fs::create_dir(course.path("cache")).unwrap();
    course.set_mode("cache", 0o555);
    assert_graded(course.json(&["grade"]), "Permission denied");

    if course.is_isolated() {
        let script = "mount -t tmpfs -o size=4k full cache && exec \"$0\" grade --format=json";
        assert_graded(
            run(course
                .program("unshare")
                .args(["-Urm", "sh", "-c", script])
                .arg(course.executable()))
            .json(),
            "No space left",
        );
    }
}

#[test]
fn two_graders_share_a_cache_and_no_cache_leaves_none() {
    need!("gcc");
    let course = small_class();
    assert_eq!(verdicts(&course.json(&["grade", "--no-cache"])), SMALL_CLASS);
    assert!(!course.path("cache").exists());
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(verdicts(&course.json(&["grade"])), SMALL_CLASS));
        }
    });
}

#[test]
fn the_cache_notices_every_change() {
    need!("gcc");
    let course = small_class();
    let verdict = |student: usize| {
        course.json(&["grade", "--no-explain"])["results"][student]["verdict"].take()
    };
    assert_eq!(verdict(1), "WA");
    course.write("problems/sum/tests/2.in", "1 4\n");
    assert_eq!(verdict(1), "AC");
    course.edit("problems/sum/reference.c", "a + b", "a * b");
    assert_eq!(verdict(1), "WA");
    course.write("problems/sum/tests/2.ans", "5\n");
    assert_eq!(verdict(1), "AC");
    course.edit("submissions/s002/sum.c", "5L", "6L");
    assert_eq!(verdict(1), "WA");
    course.write("leastcase.toml", "[languages.c]\nbuild = 'gcc -Da=b -o {out}/program {sources}'");
    assert_eq!(verdict(0), "CE");
}

#[test]
fn a_killed_grader_leaves_nothing_and_the_next_run_reuses_its_work() {
    need!("gcc");
    for (signal, level) in [
        (Signal::INT, "full"),
        (Signal::KILL, "full"),
        (Signal::KILL, "partial"),
        (Signal::INT, "none"),
    ] {
        let (course, name) = (Course::sum(""), unique_name());
        if !course.is_isolated() {
            return;
        }
        course.edit("problems/sum/problem.toml", "\"1s\"", "\"100s\"");
        // Its output differs in every run, so the same message means a stored result.
        course.write("submissions/s001/sum.c", "#include <stdio.h>\n#include <time.h>\nint main() { struct timespec t; clock_gettime(0, &t); printf(\"at %ld.%ld\", t.tv_sec, t.tv_nsec); }");
        course.write("submissions/s002/sum.c", format!("#include <sys/prctl.h>\n#include <unistd.h>\nint main() {{ fork(); prctl(PR_SET_NAME, \"{name}\"); sleep(90); }}"));
        std::fs::create_dir(course.path("temp")).unwrap();
        let arguments = ["grade", "--jobs=1", "--no-explain", "--isolation", level];

        let mut grader = course
            .command(&arguments)
            .env("TMPDIR", course.path("temp"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("the sleeper runs", || is_running(&name));
        kill_process(Pid::from_child(&grader), signal).unwrap();
        grader.wait().unwrap();
        wait_until("the sleeper is gone", || !is_running(&name));
        wait_until("its folder is gone", || course.path("temp").read_dir().unwrap().count() == 0);
        assert_eq!(course.path("cache/drafts").read_dir().unwrap().count(), 0);

        let stored: Vec<u8> =
            cache_files(&course).iter().flat_map(|file| std::fs::read(file).unwrap()).collect();
        std::fs::remove_dir_all(course.path("submissions/s002")).unwrap();
        assert!(
            String::from_utf8_lossy(&stored)
                .contains(text(&course.json(&arguments)["results"][0]["message"]))
        );
    }
}

#[test]
fn nobody_s_text_can_drive_the_terminal() {
    need!("gcc", "python3");
    let course = Course::sum("");
    let nasty = "\x1B]0;title\x07\u{9B}2J\x08";
    course.write(
        &format!("submissions/{nasty}/sum.py"),
        format!("import sys\nprint('{nasty}')\nprint('{nasty}', file=sys.stderr)"),
    );
    course.write(&format!("submissions/{nasty}/{nasty}.txt"), "notes");
    course.write("submissions/s001/sum.py", format!("raise ValueError('{nasty}')"));
    course.write("submissions/s002/sum.c", format!("#error {nasty}\n"));
    let own = format!("submissions/{nasty}/sum.py");
    let commands = [
        &["grade"][..],
        &["grade", "--format=json"],
        &["check", &own],
        &["check", "submissions/s001/sum.py"],
        &["check", "submissions/s002/sum.c"],
        &["check", nasty],
    ];
    let styles = regex::Regex::new("\x1B\\[[0-9;]*m").unwrap();
    for arguments in commands {
        let shown = run(course.command(arguments).env("CLICOLOR_FORCE", "1"));
        let unstyled = styles.replace_all(&(shown.stdout + &shown.stderr), "").into_owned();
        assert_has(&unstyled, "title");
        assert!(
            !unstyled.contains(|letter: char| letter.is_control() && letter != '\n'),
            "{unstyled:?}"
        );
    }
}
