//! More cores and more students, on classes of right executables that all differ.

use std::fs;
use std::path::Path;

use crate::folder::{Folder, repository, results_in};
use crate::goals::{Bound, Goal};
use crate::measure::{Size, Watched, interleaved, median, watched};
use crate::sum::Sum;

struct Copies<'a> {
    folder: &'a Folder,
    students: usize,
}

impl<'a> Copies<'a> {
    /// Bytes after an executable's end change its hash, and nothing else.
    fn hand_in(folder: &'a Folder, problem: &str, program: &Path, students: usize) -> Self {
        let program = fs::read(program).unwrap();
        for student in 0..students {
            let own = [&program[..], student.to_string().as_bytes()].concat();
            folder.write(&format!("class-of-{students}/s{student:05}/{problem}"), own);
        }
        Self { folder, students }
    }

    fn grade_cold(&self, flags: &[&str]) -> Watched {
        let mut grade = self.folder.leastcase(&["grade", "--format=json", "--no-explain"]);
        let cache = tempfile::tempdir().unwrap();
        grade.arg(format!("class-of-{}", self.students)).args(flags);
        let run = watched(grade.env("LEASTCASE_CACHE_DIR", cache.path()));
        let results = results_in(&run.stdout);
        assert_eq!(results.len(), self.students);
        results.iter().for_each(|result| assert_eq!(result["verdict"], "AC", "{result}"));
        run
    }
}

pub fn two_jobs(size: Size) -> Vec<Goal> {
    let folder = Folder::new();
    folder.copy_problem("gameia");
    let program = folder.compile(&repository("problems/gameia/solutions/AC/matching.c"));
    let class = Copies::hand_in(&folder, "gameia", &program, size.pick(200, 4));
    let times = interleaved(size.pick(3, 1), &["--jobs=1", "--jobs=2"], |jobs| {
        class.grade_cold(&[jobs]).seconds
    });
    let (one, two) = (times[0], times[1]);
    println!("  gameia, {} students: one job {one:.1} s, two jobs {two:.1} s", class.students);
    vec![Goal::new("speed of two jobs, against one", Bound::AtLeast(1.7), "times", one / two)]
}

pub fn many_submissions(size: Size) -> Vec<Goal> {
    let (sum, few) = (Sum::with_tests(5), size.pick(1000, 20));
    let many = 10 * few;
    let [small, large] =
        [few, many].map(|students| Copies::hand_in(&sum.folder, "sum", &sum.program, students));
    let mut peak_mib = 0.0_f64;
    let grade = |class: &Copies| {
        let Watched { seconds, busy_percent, peak_mib: mib, .. } = class.grade_cold(&[]);
        let students = class.students;
        println!(
            "  {students} students: {seconds:.1} s, cores {busy_percent:.0}% busy, grader {mib:.0} MiB"
        );
        peak_mib = peak_mib.max(mib);
        seconds
    };
    // The large class is long enough to even out its own noise. The small one is run around it.
    let [before, also_before, large, after] = [&small, &small, &large, &small].map(grade);
    let small = median(vec![before, also_before, after]);
    assert!(peak_mib > 0.0, "the grader's memory could not be read");
    vec![
        Goal::new(
            format!("time for {many} submissions, against {few}"),
            Bound::AtMost(11.0),
            "times",
            large / small,
        ),
        Goal::new(
            format!("the grader's memory for {many} submissions"),
            Bound::Under(300.0),
            "MiB",
            peak_mib,
        ),
    ]
}
