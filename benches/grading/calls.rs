//! What many small calls cost, beside one start of the program.

use crate::folder::{Folder, repository};
use crate::goals::{Bound, Goal};
use crate::measure::{Size, interleaved};

const PROGRAMS: [(&str, &str); 6] = [
    ("C", "solutions/AC/marks.c"),
    ("C++", "solutions/AC/marks.cpp"),
    ("Java", "solutions/AC/Marks.java"),
    ("JavaScript", "solutions/AC/marks.js"),
    ("Python", "reference.py"),
    ("Rust", "solutions/AC/marks.rs"),
];

/// One test of `count` calls with their answers, none of which an earlier round has made.
fn problem(count: usize, round: usize) -> String {
    let calls = Vec::from_iter(
        (0..count).map(|call| format!("count_below({}, [0, {round}, 5000]) == 2", 1000 + call)),
    );
    format!(
        "title = 'Calls'\ntime_limit = '1s'\nmemory_limit = '256 MiB'\n\
         [[functions]]\nname = 'count_below'\nreturns = 'int'\ngenerate = false\n\
         params.limit = {{ min = 0, max = 5000 }}\n\
         params.marks = {{ list = 3, min = 0, max = 5000 }}\ncalls = ['{}']\n",
        calls.join("; ")
    )
}

/// The whole of `check`, with the build in the cache.
pub fn many_calls(size: Size) -> Vec<Goal> {
    let (folder, many, mut round) = (Folder::new(), size.pick(1000, 10), 0);
    let measure = |(language, path): (&str, &str)| {
        let program = repository(&format!("problems/marks/{path}"));
        let mut check = |count| {
            round += 1;
            folder.write("problems/calls/problem.toml", problem(count, round));
            1000.0 * folder.accept(&["--problem=calls", program.to_str().unwrap()], 1)
        };
        check(1);
        let times = interleaved(size.pick(9, 1), &[1, many], check);
        println!("  {language}: {:.1} ms for one call, {:.1} ms for {many}", times[0], times[1]);
        Goal::new(
            format!("{many} calls in {language}, less twice one call"),
            Bound::AtMost(50.0),
            "ms",
            times[1] - 2.0 * times[0],
        )
    };
    PROGRAMS.into_iter().map(measure).collect()
}
