//! A folder of clones is a class, and an untouched starter file is no work.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::support::*;

const CLONES: &str = "hw1-submissions";
const AS_OF: &str = "--as-of=2026-10-05T23:59-07:00";
const EARLY: &str = "2026-10-01T12:00:00-07:00";
const IN_TIME: &str = "2026-10-05T23:59:59-07:00";
const LATE: &str = "2026-10-06T09:00:00+02:00";
const STARTER: &str = "# Print the sum.\nprint(5)\n";
const BOT: &str = "66690702+github-classroom[bot]@users.noreply.github.com";
const ROSTER: &str = "\"identifier\",\"github_username\",\"github_id\",\"name\"\n\"101\",\"S001-gh\",\"9001\",\"\"\n\"102\",\"s002\",\"9002\",\"S002 B\"\n\"103\",\"\",\"\",\"\"\n\"104\",\"s004\",\"9004\",\"\"\n";

struct Repository<'a> {
    course: &'a Course,
    folder: String,
    email: &'a str,
}

impl<'a> Repository<'a> {
    fn new(course: &'a Course, login: &str) -> Self {
        Self::at(course, &format!("{CLONES}/hw1-{login}"))
    }

    fn at(course: &'a Course, folder: &str) -> Self {
        fs::create_dir_all(course.path(folder)).unwrap();
        let repository = Self { course, folder: folder.to_owned(), email: "student@example.edu" };
        repository.git(EARLY, &["init", "--initial-branch=main"]);
        repository
    }

    /// With the first commit that GitHub Classroom makes.
    fn from_template(course: &'a Course, login: &str) -> Self {
        let repository = Self::new(course, login);
        let bot = Self { course, folder: repository.folder.clone(), email: BOT };
        bot.write("README.md", "# hw1\n");
        bot.commit(EARLY, "sum.py", STARTER);
        repository
    }

    fn command(&self, time: &str) -> Command {
        let mut command = Command::new("git");
        command.current_dir(self.course.path(&self.folder)).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            for (key, value) in [("NAME", "student"), ("EMAIL", self.email), ("DATE", time)] {
                command.env(format!("GIT_{role}_{key}"), value);
            }
        }
        command
    }

    #[track_caller]
    fn git(&self, time: &str, arguments: &[&str]) -> String {
        let done = run(self.command(time).args(["-c", "maintenance.auto=false"]).args(arguments));
        assert_eq!(done.code, 0, "{arguments:?}: {}", done.stderr);
        done.stdout.trim().to_owned()
    }

    fn write(&self, name: &str, content: &str) -> PathBuf {
        self.course.write(&format!("{}/{name}", self.folder), content)
    }

    /// Returns the commit's id.
    fn commit(&self, time: &str, name: &str, content: &str) -> String {
        self.write(name, content);
        self.git(time, &["add", "--all"]);
        self.git(time, &["commit", "--message=work"]);
        self.git(time, &["rev-parse", "HEAD"])
    }
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn the_last_commit_in_time_is_graded_and_named() {
    need!("git", "python3");
    let course = Course::sum("");
    let first = Repository::new(&course, "s001");
    first.commit(EARLY, "sum.py", "print(0)\n");
    let right = first.commit(IN_TIME, "sum.py", SUM_PY);
    first.commit(LATE, "sum.py", WRONG_PY);
    first.git(LATE, &["gc", "--quiet"]);
    let second = Repository::new(&course, "s002");
    let wrong = second.commit(EARLY, "src/main.py", WRONG_PY);
    second.write("src/main.py", SUM_PY);
    Repository::new(&course, "s003").commit(LATE, "sum.py", SUM_PY);
    Repository::new(&course, "s004");

    course.ok(&["grade", CLONES, AS_OF, "--out=results.json"]);
    let report = course.json(&["report", "results.json", "--feedback=told"]);
    let expected = ["s001 sum AC", "s002 sum WA", "s003 sum MISSING", "s004 sum MISSING"];
    assert_eq!(verdicts(&report), expected);
    assert_eq!(column(&report["results"], "commit"), json!([right, wrong, null, null]));
    assert_eq!(column(&report["students"], "total"), json!([100, 0, 0, 0]));
    assert_eq!(report["platform"], "git");
    assert_eq!(report["results"][0]["file"], "hw1-submissions/hw1-s001/sum.py");
    assert_result(&report["results"][2], "MISSING", "no commit was made by the deadline");
    assert_result(&report["results"][3], "MISSING", "the repository has no commits");
    assert_has(course.read("told/s002.txt"), &format!("commit: {wrong}"));
    for format in ["csv", "html"] {
        assert_has(course.ok(&["report", "results.json", "--format", format]).stdout, &right);
    }

    let now = ["s001 sum WA", "s002 sum AC", "s003 sum AC", "s004 sum MISSING"];
    assert_eq!(verdicts(&course.json(&["grade", CLONES])), now);
    let alone = course.json(&["grade", &first.folder, "--student=s001", AS_OF]);
    assert_eq!(verdicts(&alone), ["s001 sum AC"]);
    assert_eq!(alone["results"][0]["commit"], right);
}

#[test]
fn a_deadline_with_no_offset_is_on_the_machine_s_clock() {
    need!("git", "python3");
    let course = Course::sum("");
    Repository::new(&course, "s001").commit(IN_TIME, "sum.py", SUM_PY);
    for (zone, verdict) in [("PDT7", "AC"), ("UTC0", "MISSING")] {
        let arguments = ["grade", CLONES, "--as-of=2026-10-05", "--format=json"];
        let report = run(course.command(&arguments).env("TZ", zone)).json();
        assert_eq!(report["results"][0]["verdict"], verdict, "{zone}");
    }
}

#[test]
fn a_commit_after_due_is_late() {
    need!("git", "python3");
    let course = Course::sum("");
    course.write("grades.toml", "due = 2026-10-05T23:59:00-07:00\n[late]\npercent = 10\n");
    Repository::new(&course, "s001").commit(IN_TIME, "sum.py", SUM_PY);
    Repository::new(&course, "s002").commit(LATE, "sum.py", SUM_PY);
    let report = course.json(&["grade", CLONES, "--as-of=2026-10-09"]);
    assert_eq!(column(&report["students"], "total"), json!([100, 90]));
    assert_has(course.ok(&["grade", CLONES]).stderr, "`due` has no effect");
}

/// Every entry below a folder, with its time and its bytes.
fn state(course: &Course, folder: &str) -> BTreeMap<PathBuf, (SystemTime, Option<Vec<u8>>)> {
    let entries = walkdir::WalkDir::new(course.path(folder)).into_iter().map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let time = entry.metadata().unwrap().modified().unwrap();
        (entry.path().to_owned(), (time, fs::read(entry.path()).ok()))
    };
    entries.map(read).collect()
}

#[test]
fn nothing_in_a_clone_runs_and_the_clone_is_unchanged() {
    need!("git", "python3");
    let course = Course::sum("");
    let clone = Repository::new(&course, "s001");
    clone.write(".gitattributes", "*.py filter=own diff=own export-ignore\n");
    clone.commit(EARLY, "sum.py", SUM_PY);
    clone.commit(LATE, "sum.py", WRONG_PY);
    fs::create_dir(course.path("ran")).unwrap();
    let script = |name: &str, file: &str| {
        let mark = course.path("ran").join(name);
        let path = clone.write(file, &format!("#!/bin/sh\ntouch '{}'\nexit 1\n", mark.display()));
        course.set_mode(&format!("{}/{file}", clone.folder), 0o755);
        path.to_str().unwrap().to_owned()
    };
    for hook in ["post-checkout", "post-index-change", "reference-transaction"] {
        script("hook", &format!(".git/hooks/{hook}"));
    }
    let filter = script("filter", ".git/filter");
    for key in ["filter.own.smudge", "filter.own.clean", "diff.own.textconv", "core.pager"] {
        clone.git(LATE, &["config", key, &filter]);
    }
    clone.git(LATE, &["config", "core.fsmonitor", &script("fsmonitor", ".git/fsmonitor")]);

    let before = state(&course, CLONES);
    // As in a hook or a CI job, where git's variables point at some repository.
    let grade = |more: &[&str]| {
        let mut command = course.command(&["grade", CLONES, "--format=json"]);
        command.args(more).env("GIT_DIR", course.path(&clone.folder).join(".git"));
        verdicts(&run(&mut command).json())
    };
    assert_eq!(grade(&[AS_OF]), ["s001 sum AC"]);
    assert_eq!(grade(&[]), ["s001 sum WA"]);
    assert_eq!(course.read_all("ran").len(), 0);
    assert!(state(&course, CLONES) == before);

    // A plain checkout does run all three.
    run(clone.command(LATE).args(["checkout", "--force", "HEAD~1"]));
    assert_eq!(Vec::from_iter(course.read_all("ran").keys()), ["filter", "fsmonitor", "hook"]);
}

#[test]
fn a_commit_s_links_stay_inside_it() {
    need!("git", "python3");
    let course = Course::sum("");
    let outside = course.write("elsewhere/sum.py", SUM_PY);
    for (login, target) in [("s001", PathBuf::from("work.txt")), ("s002", outside)] {
        let clone = Repository::new(&course, login);
        std::os::unix::fs::symlink(target, course.path(&clone.folder).join("sum.py")).unwrap();
        clone.commit(EARLY, "work.txt", SUM_PY);
    }
    let report = course.json(&["grade", CLONES, AS_OF]);
    assert_eq!(verdicts(&report), ["s001 sum AC", "s002 sum MISSING"]);
    assert_has(&report["warnings"], "hw1-s002/sum.py: not followed");
}

#[test]
fn a_clone_that_cannot_answer_gets_no_zero() {
    need!("git", "python3");
    let course = Course::sum("");
    let whole = Repository::new(&course, "s001");
    whole.commit(EARLY, "sum.py", SUM_PY);
    whole.commit(LATE, "sum.py", WRONG_PY);
    let address = format!("file://{}", course.path(&whole.folder).display());
    whole.git(LATE, &["clone", "--depth=1", &address, "../hw1-s002"]);
    let damaged = Repository::new(&course, "s003");
    damaged.commit(EARLY, "sum.py", SUM_PY);
    let blob = damaged.git(EARLY, &["rev-parse", "HEAD:sum.py"]);
    let blob = format!("{}/.git/objects/{}/{}", damaged.folder, &blob[..2], &blob[2..]);
    fs::remove_file(course.path(&blob)).unwrap();
    course.write(&format!("{CLONES}/hw1-s004/sum.py"), SUM_PY);
    course.write(&format!("{CLONES}/hw1-s005/.git"), "gitdir: ../hw1-s001/.git\n");
    Repository::new(&course, "s006").write(".git/objects/pack/tmp_pack_a1b2c3", "PACK");
    let with_submodule = Repository::new(&course, "s007");
    let entry = format!("160000,{},sum", "a".repeat(40));
    with_submodule.git(EARLY, &["update-index", "--add", "--cacheinfo", &entry]);
    with_submodule.git(EARLY, &["commit", "--message=work"]);

    let done = course.run(&["grade", CLONES, AS_OF, "--format=json"]);
    let report = done.json();
    assert_eq!((done.code, &report["results"][0]["verdict"]), (2, &json!("AC")));
    let reasons =
        ["--unshallow", "lacks the blob", "no .git", "no .git", "clone it again", "submodule"];
    assert_eq!(results(&report).len(), 1 + reasons.len());
    for (result, reason) in results(&report)[1..].iter().zip(reasons) {
        assert_result(result, "JE", reason);
    }
}

#[test]
fn work_that_the_graded_commit_leaves_out_holds_a_zero_back() {
    need!("git", "python3");
    let course = Course::sum("");
    let [done, amended, merged, branched, late] =
        ["s001", "s002", "s003", "s004", "s005"].map(|own| Repository::from_template(&course, own));
    done.commit(IN_TIME, "sum.py", SUM_PY);
    amended.commit(IN_TIME, "sum.py", SUM_PY);
    amended.git(LATE, &["commit", "--amend", "--message=reworded"]);
    for (clone, time) in [(&merged, IN_TIME), (&branched, IN_TIME), (&late, LATE)] {
        clone.git(EARLY, &["switch", "--create", "work"]);
        clone.commit(time, "sum.py", SUM_PY);
        clone.git(LATE, &["switch", "main"]);
    }
    merged.git(LATE, &["merge", "--no-ff", "--message=merge", "work"]);

    let report = course.json(&["grade", CLONES, AS_OF]);
    assert_eq!(column(&report["students"], "total"), json!([100, null, null, null, 0]));
    let reasons = ["amended or rebased", "merged after the deadline", "on the branch `work`"];
    for (result, reason) in results(&report)[1..].iter().zip(reasons) {
        assert_result(result, "MISSING", reason);
        assert_has(&report["warnings"], reason);
    }
    assert_result(&report["results"][4], "MISSING", "the starter files are unchanged");

    course.write("roster.csv", "id\ns001\ns002\ns003\ns004\ns005\n");
    let report = course.json(&["grade", CLONES, "--roster=roster.csv"]);
    assert_eq!(column(&report["students"], "total"), json!([100, 100, 100, null, null]));
}

#[test]
fn classroom_s_roster_names_the_clones_and_adds_the_absent() {
    need!("git", "python3");
    let course = Course::sum("");
    Repository::new(&course, "s001-gh").commit(EARLY, "sum.py", SUM_PY);
    Repository::new(&course, "s002").commit(EARLY, "sum.py", WRONG_PY);
    course.write(&format!("{CLONES}/classroom_roster.csv"), ROSTER);
    course.ok(&["grade", CLONES, AS_OF, "--out=results.json"]);
    let report = course.json(&["report", "results.json"]);
    let students = &report["students"];
    assert_eq!(column(students, "student"), json!(["103", "s001-gh", "s002", "s004"]));
    assert_eq!(column(students, "id"), json!(["103", "101", "102", "104"]));
    assert_eq!(column(students, "total"), json!([0, 100, 0, null]));
    assert_result(&report["results"][3], "MISSING", "cloning may have failed");

    course.write("sheet.csv", "Student,ID,Grade\nA,101,\nB,102,\nC,103,\nD,104,\n");
    let filled = course.ok(&["report", "results.json", "--fill=sheet.csv"]).stdout;
    assert_has(filled, "A,101,100\nB,102,0\nC,103,0\nD,104,\n");

    Repository::new(&course, "unlinked").commit(EARLY, "sum.py", SUM_PY);
    let report = course.json(&["grade", CLONES]);
    assert_result(&report["results"][0], "MISSING", "unlinked matches no row");
    assert_eq!(report["students"][0]["total"], Value::Null);
}

#[test]
fn a_team_s_grade_goes_to_each_member() {
    need!("git", "python3");
    let course = Course::sum("");
    Repository::at(&course, "clones/hw1-team-1").commit(EARLY, "sum.py", SUM_PY);
    Repository::at(&course, "clones/hw1-team-2").commit(EARLY, "sum.py", WRONG_PY);
    let header = "identifier,github_username,github_id,name,group_name,grade";
    let rows = "101,s001,1,,Team 1,{}\n102,s002,2,,Team 1,{}\n103,s003,3,,Team 2,0\n";
    course.write("sheet.csv", format!("{header}\n{}", rows.replace("{}", "")));
    let filled = course.ok(&["grade", "clones", "--fill=sheet.csv"]).stdout;
    assert_has(filled, &rows.replace("{}", "100"));
}

#[test]
fn our_own_layouts_may_use_git_too() {
    need!("git", "python3");
    let course = Course::sum("");
    course.write("leastcase.toml", "[aliases]\nsum = ['lab-a', 'lab-b']\n");
    Repository::at(&course, "by-problem/lab-a").commit(EARLY, "s001.py", SUM_PY);
    Repository::at(&course, "by-problem/lab-b").commit(EARLY, "s002.py", WRONG_PY);
    Repository::at(&course, "by-student/s001").commit(EARLY, "sum.py", SUM_PY);
    Repository::at(&course, "by-student/s002").commit(EARLY, "sum.py", WRONG_PY);
    for arguments in [&["by-problem"][..], &["by-student"], &["by-student", AS_OF]] {
        let report = course.json(&[&["grade"], arguments].concat());
        assert_eq!(verdicts(&report), ["s001 sum AC", "s002 sum WA"], "{arguments:?}");
    }
}

#[test]
fn as_of_says_what_it_needs() {
    need!("git");
    let course = Course::sum("");
    course.write("submissions/s001/sum.py", SUM_PY);
    course.write_zip("class.zip", &[("s001/sum.py", SUM_PY.as_bytes())]);
    let clone = Repository::new(&course, "s001");
    course.refused(&["grade", "--as-of=yesterday"], "write a date and time");
    course.refused(&["grade", AS_OF], "submissions: it holds no clones");
    course.refused(&["grade", "class.zip", AS_OF], "unpack it");
    course.refused(&["grade", &clone.folder, AS_OF], "add --student NAME");
    let done = run(course.command(&["grade", CLONES, AS_OF]).env("PATH", course.path("none")));
    assert_has(done.stderr, "--as-of needs git");
}

#[test]
fn an_untouched_starter_is_missing_and_any_change_is_graded() {
    need!("python3");
    let course = Course::sum("");
    let main = "from helper import add\nprint(add(*map(int, input().split())))\n";
    let helper = "def add(a, b):\n    return 5\n";
    course.write("problems/sum/starter/sum.py", main);
    course.write("problems/sum/starter/helper.py", helper);
    let work = [
        ("s001", main.to_owned(), helper.to_owned()),
        ("s002", format!("\u{FEFF}{}", main.replace('\n', "\r\n")), helper.trim_end().to_owned()),
        ("s003", main.to_owned(), helper.replace('5', "a + b")),
        ("s004", WRONG_PY.to_owned(), helper.to_owned()),
        ("s005", main.to_owned(), helper.to_owned()),
    ];
    for (student, main, helper) in work {
        course.write(&format!("submissions/{student}/sum.py"), main);
        course.write(&format!("submissions/{student}/helper.py"), helper);
    }
    course.write("submissions/s005/mine.py", SUM_PY);

    let report = course.json(&["grade", "--feedback=told"]);
    let verdicts = column(&report["results"], "verdict");
    assert_eq!(verdicts, json!(["MISSING", "MISSING", "AC", "WA", "AC"]));
    assert_eq!(column(&report["students"], "total"), json!([0, 0, 100, 0, 100]));
    assert!(!report["warnings"].to_string().contains("helper.py"), "{}", report["warnings"]);
    assert_has(course.read("told/s001.txt"), "the starter files are unchanged");
    assert_has(course.ok(&["grade"]).stdout, "the starter files are unchanged");
}

#[test]
fn a_students_pack_carries_the_starter_but_no_link_to_a_secret() {
    need!("gcc");
    let course = Course::sum("");
    course.write("problems/sum/starter/sum.py", STARTER);
    std::os::unix::fs::symlink("../reference.c", course.path("problems/sum/starter/sum.c"))
        .unwrap();
    assert_has(course.ok(&["pack", "--out=pack"]).stderr, "starter/sum.c");
    let carried = course.read_all("pack/problems/sum/starter");
    assert_eq!(carried, [("sum.py".to_owned(), STARTER.to_owned())].into());
}
