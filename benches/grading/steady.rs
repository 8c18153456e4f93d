//! The example class, again and again, with more jobs than cores.

use crate::folder::{Folder, example_verdicts, repository, results, verdict_line};
use crate::goals::Goal;
use crate::measure::Size;
use crate::mix::PROBLEMS;

pub fn under_load(size: Size) -> Vec<Goal> {
    let (folder, expected, runs) = (Folder::new(), example_verdicts(), size.pick(20, 1));
    PROBLEMS.iter().for_each(|problem| folder.copy_problem(problem));
    let agrees = |run: &usize| {
        // An edited reference makes every result new, and leaves the students' builds in the cache.
        for problem in PROBLEMS {
            folder.append(&format!("problems/{problem}/reference.rs"), &format!("// {run}\n"));
        }
        let mut grade = folder.leastcase(&["grade", "--jobs=8", "--no-explain"]);
        results(grade.arg(repository("submissions"))).iter().map(verdict_line).eq(expected.lines())
    };
    println!("  {} of {runs} runs gave the expected verdicts", (0..runs).filter(agrees).count());
    Vec::new()
}
