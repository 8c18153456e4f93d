//! A realistic class: graded cold, then again with nothing, one submission or one test changed.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::folder::{Folder, results_in, verdict_line};
use crate::goals::{Bound, Goal};
use crate::measure::{Size, Watched, interleaved, watched};
use crate::mix::{self, Entry, PROBLEMS};

#[derive(Clone, Copy)]
enum Change {
    Nothing,
    Submission,
    Test,
}

struct Class {
    folder: Folder,
    entries: Vec<Entry>,
}

impl Class {
    fn grade(&self) -> (Watched, Vec<Value>) {
        let mut grade = self.folder.leastcase(&["grade", "--format=json", "--no-explain"]);
        let run = watched(grade.args(PROBLEMS.map(|problem| format!("--problem={problem}"))));
        let results = results_in(&run.stdout);
        assert_eq!(results.len(), self.entries.len());
        for (result, Entry { student, problem, verdict, .. }) in results.iter().zip(&self.entries) {
            assert_eq!(verdict_line(result), format!("{student} {problem} {verdict}"));
        }
        (run, results)
    }

    /// Edits a right program for the costliest problem, and returns its place in the report.
    fn edit_submission(&self) -> usize {
        let is_wanted = |entry: &Entry| entry.problem == "friends" && entry.verdict == "AC";
        let place = self.entries.iter().position(is_wanted).unwrap();
        let file = self.entries[place].file.as_ref().unwrap();
        self.folder.append(file, &mix::comment(file, "edited"));
        place
    }

    /// Adds a path with one query to `friends`, and returns the test's name.
    fn add_test(&self, nodes: usize) -> String {
        let edges: String = (1..nodes).map(|node| format!("{node} {} 1\n", node + 1)).collect();
        let name = format!("path-{nodes}");
        self.folder.write(
            &format!("problems/friends/tests/{name}.in"),
            format!("1\n{nodes} 1\n{edges}0 1\n"),
        );
        name
    }
}

fn tests(result: &Value) -> &[Value] {
    result["tests"].as_array().unwrap()
}

/// How many tests were run again. A remembered test keeps its time and memory to the last digit,
/// which a second run all but never does.
fn repeated_tests(before: &Value, after: &Value) -> usize {
    let differs =
        |new: &&Value| tests(before).iter().any(|old| old["name"] == new["name"] && old != *new);
    tests(after).iter().filter(differs).count()
}

fn print_mix(results: &[Value]) {
    for key in ["language", "verdict"] {
        let mut counts = BTreeMap::<&str, usize>::new();
        for value in results.iter().filter_map(|result| result[key].as_str()) {
            *counts.entry(value).or_default() += 1;
        }
        let counts: Vec<_> =
            counts.iter().map(|(value, count)| format!("{count} {value}")).collect();
        println!("  by {key}: {}", counts.join(", "));
    }
}

pub fn grade_and_regrade(size: Size) -> Vec<Goal> {
    let (folder, students) = (Folder::new(), size.pick(300, 4));
    PROBLEMS.iter().for_each(|problem| folder.copy_problem(problem));
    let class = Class { entries: mix::hand_in(&folder, students), folder };
    println!("  {students} students on {}", PROBLEMS.join(", "));

    let (Watched { seconds: cold, busy_percent, peak_mib, .. }, mut last) = class.grade();
    print_mix(&last);
    println!("  cold: {cold:.1} s, cores {busy_percent:.0}% busy, grader {peak_mib:.0} MiB");

    let (changes, mut repeated, mut nodes) =
        ([Change::Nothing, Change::Submission, Change::Test], [0; 3], 1);
    let times = interleaved(size.pick(5, 1), &changes, |change| {
        let (edited, added) = match change {
            Change::Nothing => (None, None),
            Change::Submission => (Some(class.edit_submission()), None),
            Change::Test => {
                nodes += 1;
                (None, Some(class.add_test(nodes)))
            }
        };
        let (run, results) = class.grade();
        if let Some(added) = added {
            let is_added = |test: &Value| test["name"].as_str().unwrap().ends_with(&added);
            assert!(results.iter().flat_map(tests).any(is_added), "{added} was not run");
        }
        let unedited = (0..results.len()).filter(|&place| Some(place) != edited);
        repeated[change as usize] +=
            unedited.map(|place| repeated_tests(&last[place], &results[place])).sum::<usize>();
        last = results;
        run.seconds
    });

    let names = ["nothing changed", "one submission edited", "one test added"];
    let goal = |change: Change| {
        let (name, seconds, repeated) =
            (names[change as usize], times[change as usize], repeated[change as usize]);
        println!("  {name}: {seconds:.2} s, {repeated} other tests run again");
        let (measure, share) = (format!("regrade with {name}"), seconds / cold);
        match change {
            Change::Nothing => Goal::new(measure, Bound::AtMost(0.1), "of the cold run", share),
            Change::Submission | Change::Test => Goal {
                measure,
                wanted: "only that work is done again".into(),
                measured: format!("{share:.4} of the cold run; {repeated} other tests run again"),
                is_met: Some(repeated == 0),
            },
        }
    };
    changes.map(goal).into()
}
