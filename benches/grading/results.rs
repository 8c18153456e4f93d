//! `report` on many results files, one for each student.

use serde_json::Value;

use crate::folder::results_in;
use crate::goals::{Bound, Goal};
use crate::measure::{Size, interleaved, timed};
use crate::sum::Sum;

pub fn many_files(size: Size) -> Vec<Goal> {
    let (folder, few) = (Sum::with_tests(5).folder, size.pick(500, 5));
    let many = 10 * few;
    // A Canvas download, so that the merge has ids to match.
    folder.write("download/student_4711_90210_sum.c", std::fs::read(folder.path("sum.c")).unwrap());
    let (_, saved) = timed(&mut folder.leastcase(&["grade", "download", "--format=json"]));
    let mut saved: Value = saved.parse().unwrap();
    let names: Vec<String> = (0..many).map(|student| format!("{student}.json")).collect();
    for (student, name) in names.iter().enumerate() {
        saved["results"][0]["student"] = format!("s{student:05}").into();
        saved["students"][0]["student"] = format!("s{student:05}").into();
        saved["students"][0]["id"] = student.to_string().into();
        folder.write(name, saved.to_string());
    }

    let times = interleaved(size.pick(5, 1), &[few, many], |files| {
        let mut report = folder.leastcase(&["report", "--format=json"]);
        let (seconds, merged) = timed(report.args(&names[..files]));
        assert_eq!(results_in(merged.as_bytes()).len(), files);
        seconds
    });
    println!("  {few} files: {:.3} s; {many} files: {:.3} s", times[0], times[1]);
    vec![Goal::new(
        format!("time for {many} results files, against {few}"),
        Bound::AtMost(15.0),
        "times",
        times[1] / times[0],
    )]
}
