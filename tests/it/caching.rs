//! Only what changed is done again, and the cache never changes a verdict.

use serde_json::Value;

use crate::support::*;

#[test]
fn only_the_work_that_changed_is_done_again() {
    need!("gcc");
    // The checker gives each run a score of its own, so an equal score means no new run.
    let course = Course::sum(
        "checker = 'stamp.c'\n[[groups]]\nname = 'a'\npoints = 1000\n[[groups]]\nname = 'b'\npoints = 1000",
    );
    let stamp = "#include <stdio.h>\n#include <time.h>\nint main(int n, char **a) { struct timespec t; char p[999]; clock_gettime(0, &t); sprintf(p, \"%sscore_multiplier.txt\", a[3]); fprintf(fopen(p, \"w\"), \"0.%09ld\", t.tv_nsec); return 42; }";
    course.write("problems/sum/stamp.c", stamp);
    course.write("problems/sum/tests/a/1.in", "1 1");
    for (student, comment) in [(1, "one"), (2, "two"), (3, "two")] {
        course.write(&format!("submissions/s00{student}/sum.c"), format!("// {comment}\n{SUM_C}"));
    }
    let mut last: Vec<Value> = Vec::new();
    let mut redone = || {
        let report = course.json(&["grade"]);
        let stamps: Vec<Value> = results(&report)
            .iter()
            .flat_map(|result| [0, 1].map(|group| result["groups"][group]["score"].clone()))
            .collect();
        assert_eq!(stamps[2..4], stamps[4..], "equal programs are judged once");
        let earlier = std::mem::replace(&mut last, stamps);
        (0..4).filter(|&at| earlier.get(at) != last.get(at)).collect::<Vec<_>>()
    };
    assert_eq!(redone(), [0, 1, 2, 3]);
    assert_eq!(redone(), [0; 0]);
    course.edit("submissions/s001/sum.c", "one", "edited");
    assert_eq!(redone(), [0, 1]);
    course.write("problems/sum/tests/a/1.in", "1 2");
    assert_eq!(redone(), [0, 2]);
    course.edit("problems/sum/problem.toml", "1s", "2s");
    assert_eq!(redone(), [0, 1, 2, 3]);
    course.write("leastcase.toml", "[languages.c]\nenv = 'A=1'");
    assert_eq!(redone(), [0, 1, 2, 3]);
}

#[test]
fn the_cache_keeps_to_its_cap_and_can_be_emptied() {
    need!("gcc");
    let course = Course::sum(DECLARED);
    course.write("sum.c", SUM_C);
    course.write("cache/not-ours.txt", "words");
    let bytes = || course.json(&["cache"])["bytes"].as_u64().unwrap();
    course.ok(&["check", "sum.c"]);
    assert!(bytes() > 200 << 10);
    assert_eq!(
        run(course.command(&["check", "sum.c", "--seed=1"]).env("LEASTCASE_CACHE_SIZE", "100 KiB"))
            .code,
        0
    );
    assert!((1..=100 << 10).contains(&bytes()));
    course.ok(&["cache", "clean"]);
    assert_eq!((bytes(), course.read("cache/not-ours.txt")), (0, "words".to_owned()));
    assert_has(
        run(course.command(&["check", "sum.c"]).env("LEASTCASE_CACHE_SIZE", "big")).stderr,
        "such as `500 MiB`",
    );
}

#[test]
fn a_precompiled_header_changes_no_verdict() {
    need!("g++");
    let course = Course::sum("");
    let program = |before: &str, body: &str| {
        format!("{before}\n#include <bits/stdc++.h>\nint main() {{ {body} std::cout << 5; }}")
    };
    assert_result(&course.judge("sum.cpp", program("", "")), "AC", "");
    assert_result(&course.judge("sum.cpp", program("", "assert(false);")), "RE", "");
    let files = walkdir::WalkDir::new(course.path("cache")).into_iter().flatten();
    let header =
        files.map(|entry| entry.into_path()).find(|path| path.ends_with("stdc++.h.gch")).unwrap();
    assert_result(&course.judge("sum.cpp", program("#define NDEBUG", "assert(false);")), "AC", "");
    assert_result(&course.judge("sum.cpp", program("", "oops")), "CE", "line 3");
    std::fs::File::options().write(true).open(header).unwrap().set_len(1 << 20).unwrap();
    assert_result(&course.judge("sum.cpp", program("// once more", "")), "AC", "");
}

/// Checks `sum.c`, which waits on its first test, and changes a file of the second meanwhile.
/// Returns the results of that run, and of the next one with the file as it was.
fn edited_during_a_run(file: &str, content: Option<&str>) -> [Value; 2] {
    let (name, course) = (unique_name(), Course::sum(""));
    course.edit("problems/sum/problem.toml", "1s", "60s");
    course.write("problems/sum/tests/2.in", "4 4\n");
    course.write("problems/sum/tests/2.ans", "8\n");
    let wait = format!("if (a == 2) prctl(PR_SET_NAME, \"{name}\"), sleep(2); printf");
    let program = SUM_C.replace("printf", &wait).replace("a + b", "a < 9 ? a + b : 0");
    course.write("sum.c", format!("#include <sys/prctl.h>\n#include <unistd.h>\n{program}"));
    let arguments = ["check", "sum.c", "--jobs=1", "--no-explain"];
    let (file, check) = (format!("problems/sum/{file}"), || course.json(&arguments));
    let original = course.read(&file);
    let during = std::thread::scope(|scope| {
        let checking = scope.spawn(check);
        wait_until("the first test runs", || is_running(&name));
        match content {
            Some(content) => drop(course.write(&file, content)),
            None => std::fs::remove_file(course.path(&file)).unwrap(),
        }
        checking.join().unwrap()
    });
    course.write(&file, original);
    [during, check()].map(|mut report| report["results"][0].take())
}

#[test]
fn a_test_that_changes_during_a_run_leaves_no_verdict_behind() {
    need!("gcc");
    let cases = [
        ("tests/2.ans", Some("9\n"), "2.ans: it changed during this run"),
        ("tests/2.in", Some("40 4\n"), "2.in: it changed during this run"),
        ("tests/2.ans", None, "2.ans: No such file"),
    ];
    std::thread::scope(|scope| {
        for (file, content, reason) in cases {
            scope.spawn(move || {
                let [during, after] = edited_during_a_run(file, content);
                assert_result(&during, "JE", reason);
                assert_result(&after, "AC", "passed 2 tests");
            });
        }
    });
}
