//! The class that ships in `submissions/`.

use crate::support::*;

fn expected() -> Vec<String> {
    std::fs::read_to_string(repository("tests/data/class.txt"))
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect()
}

#[test]
fn it_gets_its_verdicts_under_load_and_slow_programs_get_their_growth() {
    need!("gcc", "g++", "rustc", "python3", "java", "javac", "node");
    let class = repository("submissions");
    let course = Course::empty();
    assert_eq!(
        verdicts(&course.json(&["grade", class.to_str().unwrap(), "--jobs=8", "--no-explain"])),
        expected()
    );

    let rescans =
        course.json(&["check", class.join("s003/friends.cpp").to_str().unwrap()])["results"][0]
            .take();
    assert_eq!(rescans["growth"]["variable"], "n", "{}", rescans["hints"]);
    assert!(
        (1.6..2.5).contains(&rescans["growth"]["exponent"].as_f64().unwrap()),
        "{}",
        rescans["growth"]
    );
    assert_has(&rescans["hints"], "when one node has most of the edges");
}

#[test]
fn with_only_rust_installed_it_still_gives_a_useful_table() {
    need!("rustc");
    let rustc = which::which("rustc").unwrap();
    let course = Course::empty();
    std::fs::create_dir(course.path("bin")).unwrap();
    std::os::unix::fs::symlink(rustc, course.path("bin/rustc")).unwrap();
    let mut command =
        course.command(&["grade", repository("submissions").to_str().unwrap(), "--no-explain"]);
    let graded = run(command.env("PATH", course.path("bin")));
    assert_eq!(graded.code, 2);
    for part in [
        "s004     AC       AC       AC",
        "s005     TLE      RE       WA",
        "line 16: mismatched types",
        "C++ needs `g++`",
        "Python needs `python3`",
        "not graded",
    ] {
        assert_has(&graded.stdout, part);
    }
}
