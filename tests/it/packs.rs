//! The students' pack.

use crate::support::*;

#[test]
fn it_holds_no_secret_and_still_gives_a_six_node_counterexample() {
    need!("gcc", "rustc", "python3");
    let course = Course::empty();
    for id in ["gameia", "courses", "coin", "squeeze"] {
        course.copy_in(&format!("problems/{id}"), &format!("problems/{id}"));
    }
    course.write("problems/courses/tests/large/own.in", "4321 1\n1234 2345\n");
    course.write("problems/courses/statement/solution.en.tex", "slides");
    course.write("problems/courses/reference.c.bak", "a stray copy of something secret");
    course.edit(
        "problems/courses/problem.toml",
        "[input]",
        "# the trick is to count what comes before\n[input]",
    );
    course.ok(&["pack", "--out=pack"]);
    course.ok(&["tests", "courses", "--out=all-tests"]);

    let is_secret = |name: &str| {
        ["reference", "brute", "editorial", "solution", "tests/large"]
            .iter()
            .any(|part| name.contains(part))
    };
    let mut secrets: Vec<String> = course
        .read_all("problems")
        .into_iter()
        .filter(|(name, _)| is_secret(name))
        .map(|(_, content)| content)
        .collect();
    let tests = course.read_all("all-tests");
    let is_shown = |input: &String| {
        tests.iter().any(|(name, shown)| !name.starts_with("large") && shown == input)
    };
    let hidden = tests.iter().filter(|(name, input)| {
        name.starts_with("large") && name.ends_with(".in") && input.len() > 30 && !is_shown(input)
    });
    secrets.extend(
        hidden
            .map(|(_, input)| input.clone())
            .chain(["the trick".to_owned(), "n / 2 - 1".to_owned()]),
    );
    assert!(secrets.len() > 60);
    for (name, content) in course.read_all("pack") {
        let content = content.replace("\\n", "\n");
        assert!(
            !is_secret(&name) && !secrets.iter().any(|secret| content.contains(secret.trim())),
            "{name}"
        );
    }

    let student = Course::empty();
    std::fs::rename(course.path("pack/problems"), student.path("problems")).unwrap();
    let wrong = student
        .explain("gameia.py", std::fs::read(repository("submissions/s001/gameia.py")).unwrap());
    assert!(
        text(&wrong["counterexample"]["input"]).starts_with("1\n6 "),
        "{}",
        wrong["counterexample"]
    );
    student.write(
        "submissions/s001/courses.py",
        course.read("problems/courses/solutions/AC/ready_stack.py"),
    );
    let graded = student.ok(&["grade", "--problem=courses", "--format=json"]);
    assert_has(&graded.stderr, "a students' pack");
    assert_has(&graded.json()["results"][0]["hints"], "60 more points are on hidden tests");
    for (id, right, score) in [
        ("courses", "ready_stack", 40),
        ("coin", "from_both_ends", 100),
        ("squeeze", "group_by", 100),
    ] {
        assert_eq!(
            student.judge(
                &format!("{id}.py"),
                course.read(&format!("problems/{id}/solutions/AC/{right}.py"))
            )["score"],
            score
        );
    }
}

#[test]
fn the_reference_goes_in_only_when_asked_for() {
    need!("gcc");
    let course = Course::sum(DECLARED);
    course.ok(&["pack", "--with-reference", "--out=pack.zip"]);
    let names: Vec<String> =
        course.read_zip("pack.zip").into_keys().filter(|name| name != "README.md").collect();
    assert_eq!(
        names,
        ["problem.toml", "reference.c", "tests/001-1.ans", "tests/001-1.in"]
            .map(|name| format!("problems/sum/{name}"))
    );
    course.refused(&["pack", "--out=problems"], "it is not empty");

    course.refused(&["pack", "--out=pack.zip"], "never overwritten");
    course.write("problems/sum/tests/1.ans", "6");
    course
        .refused(&["pack", "--out=pack"], "the reference disagrees with problems/sum/tests/1.ans");
    course.edit("problems/sum/problem.toml", "[input]", "checker = 'check.c'\n[input]");
    course.write(
        "problems/sum/check.c",
        "#define main solve\n#include \"reference.c\"\n#undef main\nint main() { return 42; }",
    );
    course.refused(&["pack", "--out=pack"], "would give that away");
    assert!(!course.path("pack").exists());
}

#[test]
fn a_pack_of_every_version_still_explains() {
    need!("python3");
    let course = Course::empty();
    course.copy_in("tests/data/formats/v1/pack", ".");
    assert_result(&course.judge("sum.py", SUM_PY), "AC", "");
    assert_eq!(
        course.explain("sum.py", SUM_PY.replace("a + b", "a + b + (a > 2)"))["counterexample"]["input"],
        "3 1\n"
    );
    assert_has(
        course.run(&["check", "sum.py", "--input=problems/sum/samples/1.in"]).stdout,
        "expected `10`, got `11`",
    );
    course.write(
        "problems/sum/ladder.json",
        course.read("problems/sum/ladder.json").replace("4 4", "4 3"),
    );
    course.write("own.in", "4 4");
    assert_has(course.run(&["check", "sum.py", "--input=own.in"]).stdout, "⟨unknown⟩  9");
}
