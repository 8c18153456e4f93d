//! One submission of many modules that import each other, none of which has a start.

use crate::folder::results_in;
use crate::goals::{Bound, Goal};
use crate::measure::{Size, interleaved, timed};
use crate::sum::Sum;

pub fn many_modules(size: Size) -> Vec<Goal> {
    let (folder, few) = (Sum::with_tests(1).folder, size.pick(300, 3));
    let many = 10 * few;
    for count in [few, many] {
        let student = format!("class{count}/s001");
        folder.write(&format!("{student}/sum.py"), "def add(a, b):\n    return a + b\n");
        for module in 0..count {
            let next = (module + 1) % count;
            let source =
                format!("import sum\nimport part{next}\n\ndef f():\n    return {module}\n");
            folder.write(&format!("{student}/part{module}.py"), source);
        }
    }

    let times = interleaved(size.pick(5, 1), &[few, many], |count| {
        let class = format!("class{count}");
        let mut grade = folder.leastcase(&["grade", &class, "--no-explain", "--format=json"]);
        let (seconds, report) = timed(&mut grade);
        // It defines a function, and prints nothing.
        assert_eq!(results_in(report.as_bytes())[0]["verdict"], "WA");
        seconds
    });
    println!("  {few} modules: {:.3} s; {many} modules: {:.3} s", times[0], times[1]);
    vec![Goal::new(
        format!("time for {many} modules in one submission, against {few}"),
        Bound::AtMost(15.0),
        "times",
        times[1] / times[0],
    )]
}
