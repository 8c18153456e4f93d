//! The whole of `check` on each wrong program that ships, once it is built.

use std::path::PathBuf;

use crate::folder::{Folder, example_verdicts, files_under, results};
use crate::goals::Goal;
use crate::measure::{Size, median, seconds};

/// Each program that should get `verdict`, among the problems' solutions and in the example class.
fn programs_with(verdict: &'static str) -> Vec<(PathBuf, &'static str)> {
    let class = example_verdicts();
    let solutions =
        files_under("problems").filter(|file| file.parent().unwrap().ends_with(verdict));
    let submissions = files_under("submissions").filter(|file| {
        let [student, problem] = [file.parent().unwrap().file_name(), file.file_stem()]
            .map(|name| name.unwrap().display());
        class.lines().any(|line| line == format!("{student} {problem} {verdict}"))
    });
    solutions.chain(submissions).map(|file| (file, verdict)).collect()
}

pub fn wrong_programs(size: Size) -> Vec<Goal> {
    let (folder, wrong) = (Folder::new(), ["WA", "RE"].map(programs_with).concat());
    for (kind, extensions) in [("compiled", &["c", "cpp", "rs"][..]), ("Python", &["py"])] {
        let of_kind = wrong
            .iter()
            .filter(|(file, _)| extensions.iter().any(|&known| file.extension().unwrap() == known));
        let mut times = Vec::new();
        for (file, verdict) in of_kind.take(size.pick(usize::MAX, 1)) {
            results(folder.leastcase(&["check", "--no-explain"]).arg(file));
            let mut explained = Vec::new();
            let time = seconds(|| explained = results(folder.leastcase(&["check"]).arg(file)));
            assert_eq!(explained[0]["verdict"], *verdict, "{}", file.display());
            if explained[0]["counterexample"].is_object() {
                times.push(time);
            } else {
                println!("  {} got no counterexample, and is not counted", file.display());
            }
        }
        let (count, slowest) = (times.len(), times.iter().copied().fold(0.0, f64::max));
        println!(
            "  {count} {kind} programs: median {:.2} s, slowest {slowest:.2} s",
            median(times)
        );
    }
    Vec::new()
}
