//! What ordinary programs do with their standard library works in the sandbox as it does outside.

use serde_json::Value;

use crate::sandbox::restricted;
use crate::support::*;

/// The answer to both tests is `done`, and the second would trip over what the first left.
fn course() -> Course {
    let course = Course::with_test("", "1\n", "done\n");
    course.edit("problems/sum/problem.toml", "\"1s\"", "\"10s\"");
    course.edit("problems/sum/problem.toml", "reference = \"reference.c\"", "");
    course.write("problems/sum/tests/2.in", "2\n");
    course.write("problems/sum/tests/2.ans", "done\n");
    course
}

fn judge_at(course: &Course, file: &str, level: &str) -> Value {
    let arguments = ["check", file, "--no-explain", "--jobs=1", "--isolation", level];
    course.json(&arguments)["results"][0].take()
}

#[track_caller]
fn assert_accepted(result: &Value, conditions: &str) {
    assert_eq!(result["verdict"], "AC", "{conditions}: {}", result["message"]);
}

/// Each program of tests/data/ordinary. `none` shows that its checks hold with no guard.
fn assert_works_at_every_level(course: Course, file: &str) {
    if course.is_isolated() {
        course.copy_in(&format!("tests/data/ordinary/{file}"), file);
        for level in ["none", "full", "partial"] {
            assert_accepted(&judge_at(&course, file, level), level);
        }
    }
}

#[test]
fn c() {
    need!("gcc");
    assert_works_at_every_level(course(), "ordinary.c");
    assert_works_at_every_level(course().for_an_ordinary_user(), "ordinary.c");
}

#[test]
fn cpp() {
    need!("g++");
    assert_works_at_every_level(course(), "ordinary.cpp");
}

#[test]
fn rust() {
    need!("rustc");
    assert_works_at_every_level(course(), "ordinary.rs");
}

#[test]
fn python() {
    need!("python3");
    assert_works_at_every_level(course().for_an_ordinary_user(), "ordinary.py");
}

#[test]
fn java() {
    need!("javac");
    assert_works_at_every_level(course(), "Ordinary.java");
}

#[test]
fn javascript() {
    need!("node");
    assert_works_at_every_level(course(), "ordinary.js");
}

/// Ubuntu 22.04 has version 1 of Landlock, and 24.04 has version 4.
#[test]
#[cfg(target_arch = "x86_64")]
fn an_older_kernel_allows_the_same() {
    need!("gcc");
    let course = course().for_an_ordinary_user();
    course.copy_in("tests/data/ordinary/ordinary.c", "sum.c");
    for features in ["1", "n1", "m4", "l", "nl"] {
        let arguments = ["check", "sum.c", "--no-explain", "--no-cache", "--format=json"];
        assert_accepted(
            &run(&mut restricted(&course, features, &arguments)).json()["results"][0],
            features,
        );
    }
}

#[test]
fn with_no_supervisor_there_is_a_warning_and_a_program_still_signals_its_child() {
    need!("gcc");
    let course = course();
    let kills = "int child = fork(); if (!child) return sleep(5); if (!kill(child, SIGKILL)) puts(\"done\");";
    course.write("sum.c", format!("#include <signal.h>\nint main() {{ {kills} }}"));
    for features in ["s", "ns"] {
        let checked = run(&mut restricted(&course, features, &["check", "sum.c", "--format=json"]));
        assert_accepted(&checked.json()["results"][0], features);
        assert_has(checked.stderr, "no seccomp supervisor");
    }
}

#[test]
fn what_only_full_can_allow_is_a_je_that_names_the_level() {
    need!("python3");
    let course = course();
    let libc = "import ctypes; libc = ctypes.CDLL(None)";
    let programs = [
        (
            "open('/tmp/leastcase-own-file', 'x').close(); open('/tmp/leastcase-own-file')",
            "in /tmp",
        ),
        ("os.mkdir('/var/tmp/leastcase-own-folder')", "in /tmp"),
        (
            "s = socket.create_server(('localhost', 8000)); c = socket.create_connection(s.getsockname()); s.accept()[0].close()",
            "a port",
        ),
        ("socket.socket(socket.AF_UNIX).bind('\\0leastcase-own-socket')", "abstract socket"),
        (&format!("{libc}; assert libc.shmget(0, 4096, 0o600) >= 0"), "System V"),
        (
            &format!(
                "{libc}; assert libc.mq_open(b'/own', os.O_CREAT | os.O_EXCL, 0o600, None) >= 0"
            ),
            "message queue",
        ),
        ("os.mkdir('a'); os.chmod('a', 0); assert not os.access('a', os.R_OK)", "unreadable"),
    ];
    if !course.is_isolated() {
        return;
    }
    for (program, what) in programs {
        course.write("sum.py", format!("import os, socket\n{program}\nprint('done')"));
        assert_accepted(&judge_at(&course, "sum.py", "full"), program);
        let partial = judge_at(&course, "sum.py", "partial");
        assert_result(&partial, "JE", what);
        assert_result(&partial, "JE", "isolation `partial`");
    }
}

#[test]
fn what_no_level_allows_is_the_program_s_own_fault() {
    need!("python3");
    let course = course();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let programs = [
        format!("socket.create_connection(('127.0.0.1', {port}))"),
        format!("os.chmod({:?}, 0o600)", course.write("notes", "")),
        "socket.socket(); getpass.getuser(); multiprocessing.Lock(); 1 / 0".to_owned(),
    ];
    for program in programs {
        course.write("sum.py", format!("import getpass, multiprocessing, os, socket\n{program}"));
        for level in ["full", "partial"] {
            assert_result(&judge_at(&course, "sum.py", level), "RE", "Error");
        }
    }
}
