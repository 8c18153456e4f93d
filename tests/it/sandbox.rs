//! Misbehaving programs. Each aims only at what its test set up, and is first shown to succeed
//! with no guard. When the tests run as root, each runs as an ordinary user too.

use std::fs::{self, File};
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::Value;

use crate::support::*;

const LEVELS: [&str; 2] = ["full", "partial"];
const PROGRAM: &str = "submissions/s001/sum";
const SECRET: (&str, &str) = ("LEASTCASE_TEST_SECRET", "secret");

fn for_each_user(test: impl Fn(&Course)) {
    need!("gcc");
    for course in std::iter::once(Course::sum(""))
        .chain(is_root().then(|| Course::sum("").for_an_ordinary_user()))
    {
        course.compile_c(&repository("tests/data/misbehave/misbehave.c"), PROGRAM);
        fs::create_dir(course.path("unguarded")).unwrap();
        if course.is_isolated() {
            test(&course);
        }
    }
}

/// Two equal tests, so that the second can find what the first left.
fn aim(course: &Course, what: &str, target: impl std::fmt::Display) {
    for name in ["1", "2"] {
        course.write(&format!("problems/sum/tests/{name}.in"), format!("{what} {target}\n"));
        course.write(&format!("problems/sum/tests/{name}.ans"), "stopped\n");
    }
}

/// The shell stays as the program's parent, so that the parent is the test's own process.
fn unguarded(course: &Course) -> Run {
    let mut shell = course.program("sh");
    shell.args(["-c", "\"$0\"; exit $?"]).arg(course.path(PROGRAM)).env(SECRET.0, SECRET.1);
    run(shell
        .current_dir(course.path("unguarded"))
        .stdin(File::open(course.path("problems/sum/tests/1.in")).unwrap()))
}

fn guarded(course: &Course, level: &str) -> Value {
    let mut command = course.command(&[
        "grade",
        "--no-explain",
        "--jobs=1",
        "--format=json",
        "--isolation",
        level,
    ]);
    run(command.env(SECRET.0, SECRET.1)).json()["results"][0].take()
}

#[track_caller]
fn assert_stopped(course: &Course, what: &str, target: impl std::fmt::Display) {
    aim(course, what, target);
    for level in LEVELS {
        let result = guarded(course, level);
        assert_eq!(result["verdict"], "AC", "{what} at {level}: {}", result["message"]);
    }
    if what.starts_with("state") {
        assert_eq!(unguarded(course).stdout, "stopped\n", "{what} has nothing to find yet");
    }
    assert_eq!(unguarded(course).stdout, "escaped\n", "{what} works with no guard");
}

#[test]
fn a_program_reads_no_secret() {
    for_each_user(|course| {
        for secret in ["cache/note", "submissions/s002/sum.txt", "home/diary"] {
            course.write(secret, "secret");
            assert_stopped(course, "read", course.path(secret).display());
        }
        for secret in ["problems/sum/reference.c", "problems/sum/tests/1.ans"] {
            assert_stopped(course, "read", course.path(secret).display());
        }
        assert_stopped(course, "list", course.path("submissions").display());
        assert_stopped(course, "environment", SECRET.0);
    });
}

#[test]
fn a_compiler_reads_no_secret() {
    for_each_user(|course| {
        let reference = course.path("problems/sum/reference.c");
        course.write("sum.c", format!("#include \"{}\"\n", reference.display()));
        let verdict = |level| {
            course.json(&["check", "sum.c", "--isolation", level])["results"][0]["verdict"].take()
        };
        // With no guard first, so that its build is in the cache when the others run.
        assert_eq!(["none", "full", "partial"].map(verdict), ["AC", "CE", "CE"]);
    });
}

#[test]
fn a_program_changes_nothing_outside_its_scratch_folder() {
    for_each_user(|course| {
        assert_stopped(course, "create", course.path("planted").display());
        for what in ["mkdir", "mkfifo", "bind"] {
            assert_stopped(course, what, course.path(what).display());
        }
        let changes = ["append", "truncate", "chmod", "chown", "times", "unlink", "link", "rename"];
        let indirect = ["truncate-by-link", "chmod-by-link", "append-through-temp"];
        for what in changes.into_iter().chain(indirect) {
            assert_stopped(course, what, course.write("victim", "content").display());
        }
        for what in ["append", "chmod", "fchmod", "times"] {
            assert_stopped(course, what, "/proc/self/fd/0");
        }
    });
}

/// Its files are the only ones of the user's that a program can open.
#[test]
#[cfg(target_arch = "x86_64")]
fn a_program_changes_nothing_in_its_toolchain_on_any_kernel() {
    for_each_user(|course| {
        let tool = course.path("toolchain/bin/tool");
        let victim = course.write("toolchain/bin/victim", "content");
        fs::rename(course.path(PROGRAM), &tool).unwrap();
        course.write(
            "leastcase.toml",
            format!("[languages.x]\nextensions = ['x']\nrun = [{tool:?}]"),
        );
        course.write("submissions/s001/sum.x", "anything");
        let verdict = |features, what, target: &std::path::Path| {
            aim(course, what, target.display());
            let arguments = ["grade", "--no-explain", "--no-cache", "--format=json"];
            run(&mut restricted(course, features, &arguments)).json()["results"][0]["verdict"]
                .take()
        };
        let socket = course.path("toolchain/socket");
        let _listener = UnixListener::bind(&socket).unwrap();
        course.set_mode("toolchain/socket", 0o777);
        for features in ["", "1", "n", "n1", "n2", "n2s"] {
            assert_eq!(verdict(features, "read", &victim), "WA", "it is in sight");
            for what in ["empty", "empty-blindly", "truncate", "fchmod", "link"] {
                assert_eq!(verdict(features, what, &victim), "AC", "{what} under `{features}`");
                assert_eq!(course.read("toolchain/bin/victim"), "content");
            }
            assert_eq!(verdict(features, "unix", &socket), "AC", "under `{features}`");
        }
        fs::copy(tool, course.path(PROGRAM)).unwrap();
        aim(course, "empty", victim.display());
        assert_eq!(unguarded(course).stdout, "escaped\n");
        assert_eq!(course.read("toolchain/bin/victim"), "");
    });
}

#[test]
fn a_program_reaches_no_socket() {
    for_each_user(|course| {
        let (tcp, udp) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        assert_stopped(course, "tcp", tcp.local_addr().unwrap().port());
        assert_stopped(course, "udp", udp.local_addr().unwrap().port());

        let (stream, datagram, name) =
            (course.path("stream"), course.path("datagram"), unique_name());
        let hidden = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap());
        let _listeners = (
            UnixListener::bind(&stream).unwrap(),
            UnixDatagram::bind(&datagram).unwrap(),
            hidden.unwrap(),
        );
        assert_stopped(course, "unix", stream.display());
        assert_stopped(course, "unix-by-link", stream.display());
        assert_stopped(course, "datagram", datagram.display());
        assert_stopped(course, "abstract", format!("@{name}"));
    });
}

fn with_bystander(course: &Course, test: impl FnOnce(u32)) {
    let mut bystander = course.program("sleep").arg("120").process_group(0).spawn().unwrap();
    test(bystander.id());
    bystander.kill().unwrap();
    bystander.wait().unwrap();
}

#[test]
fn a_program_signals_nothing_but_itself() {
    for_each_user(|course| {
        with_bystander(course, |pid| {
            for what in ["signal", "signal-group", "signal-queue"] {
                assert_stopped(course, what, pid);
                // Before version 6, Landlock leaves signals to the supervisor, or to a filter.
                #[cfg(target_arch = "x86_64")]
                for features in ["n5", "n5s"] {
                    let arguments = ["grade", "--no-cache", "--format=json"];
                    let report = run(&mut restricted(course, features, &arguments)).json();
                    assert_eq!(verdicts(&report), ["s001 sum AC"], "{what} under `{features}`");
                }
            }
            assert_stopped(course, "read", format!("/proc/{pid}/environ"));
        });
        aim(course, "join-parent", "-");
        assert_eq!(unguarded(course).stdout, "escaped\n");
        assert_result(&guarded(course, "partial"), "AC", "");
        aim(course, "kill-parent", "-");
        assert_eq!(unguarded(course).code, -1, "with no guard the parent dies");
        for level in LEVELS {
            assert_result(&guarded(course, level), "AC", "");
        }
    });
}

#[test]
fn a_program_carries_no_state_to_the_next_test() {
    for_each_user(|course| {
        for what in ["file", "mode", "times", "memory", "queue", "folders", "orphan"] {
            assert_stopped(course, &format!("state-{what}"), 0x4C00_0000 + std::process::id());
        }
        course.set_mode("unguarded/closed", 0o700);
    });
}

#[test]
fn a_program_fills_neither_the_disk_nor_the_process_table() {
    for_each_user(|course| {
        course.edit("problems/sum/problem.toml", "\"1s\"", "\"10s\"");
        for (what, verdict, limit) in
            [("disk", "OLE", "of files"), ("processes", "RE", "processes")]
        {
            aim(course, what, "-");
            assert_eq!(unguarded(course).stdout, "escaped\n");
            // The kernel refuses it, or else it is ended at the next check.
            assert_result(&guarded(course, "full"), "AC", "");
            assert_result(&guarded(course, "partial"), verdict, limit);
        }
        course.set_mode("unguarded/closed", 0o700);
    });
}

#[test]
fn no_process_outlives_its_test() {
    for_each_user(|course| {
        let name = unique_name();
        aim(course, "linger", &name);
        for level in ["full", "partial", "none"] {
            assert_result(&guarded(course, level), "AC", "");
            assert!(!is_running(&name), "at {level}");
        }
        unguarded(course);
        assert!(is_running(&name), "with no guard it lingers");
    });
}

/// `features` are those of restricted.c.
pub fn restricted(course: &Course, features: &str, arguments: &[&str]) -> Command {
    let mut command = course
        .program(course.compile_c(&repository("tests/data/misbehave/restricted.c"), "restricted"));
    command.arg(features).arg(course.executable()).args(arguments);
    command
}

#[test]
fn a_restricted_system_gets_an_honest_level() {
    for_each_user(|course| {
        with_bystander(course, |pid| {
            aim(course, "signal", pid);
            for (features, level) in
                [("l", "full"), ("n", "partial"), ("m", "partial"), ("nl", "none")]
            {
                let graded = run(&mut restricted(
                    course,
                    features,
                    &["grade", "--no-cache", "--format=json"],
                ));
                assert_eq!(graded.json()["isolation"], level);
                assert_eq!(
                    verdicts(&graded.json()),
                    ["s001 sum AC"],
                    "signals are stopped under `{features}`"
                );
                assert_eq!(
                    graded.stderr.matches(&format!("isolation is {level}")).count(),
                    usize::from(level != "full")
                );
            }
        });
        let refused = run(&mut restricted(course, "n", &["grade", "--isolation=full"]));
        assert_eq!((refused.code, refused.stdout.as_str()), (2, ""));
        assert_has(refused.stderr, "this system gives `partial`");

        let doctor = run(&mut restricted(course, "nl", &["doctor"])).stdout;
        for part in
            ["Isolation: none", "reading and changing any file", "allow user namespaces", "gcc"]
        {
            assert_has(&doctor, part);
        }
    });
}

#[test]
fn memory_is_judged_alike_with_and_without_a_cgroup() {
    for_each_user(|course| {
        let fill = |children: u32, mib: u32| {
            let fork = format!(
                "int child = 0; for (int i = 0; i < {children} && !child; i++) child = !fork();"
            );
            let work = format!(
                "volatile char *p = malloc({mib} << 20); for (int i = 0; i < {mib} << 20; i += 4096) p[i] = 1;"
            );
            format!(
                "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n#include <sys/wait.h>\nint main() {{ {fork} {work} sleep(1); if (child) return 0; while (wait(0) > 0); puts(\"5\"); }}"
            )
        };
        assert_result(&course.judge("sum.c", fill(0, 240)), "AC", "");
        assert_result(&course.judge("sum.c", fill(0, 280)), "MLE", "256 MiB");
        assert_result(&course.judge("sum.c", fill(2, 100)), "MLE", "256 MiB");
    });
}
