//! A class of any size, made of the example class's programs in realistic shares.

use std::fs;

use crate::folder::{Folder, example_verdicts, repository};

/// For each problem, the example files and how many students in a hundred hand each in. The rest
/// hand in nothing. Programs that cost seconds are few, so that the class takes minutes.
const MIX: [(&str, &[(&str, usize)]); 3] = [
    (
        "friends",
        &[
            ("s007/friends.c", 35),
            ("s002/friends.cpp", 4),
            ("s004/friends.rs", 8),
            ("s001/friends.py", 1),
            ("s009/friends.c", 36),
            ("s010/friends.rs", 6),
            ("s006/friends.java", 2),
            ("s008/friends.js", 3),
            ("s003/friends.cpp", 1),
        ],
    ),
    (
        "gameia",
        &[
            ("s009/gameia.c", 58),
            ("s002/gameia.cpp", 12),
            ("s004/gameia.rs", 4),
            ("s006/gameia.java", 1),
            ("s008/gameia.js", 2),
            ("s001/gameia.py", 12),
            ("s012/gameia.js", 4),
            ("s005/gameia.rs", 4),
        ],
    ),
    (
        "stones",
        &[
            ("s002/stones.cpp", 20),
            ("s004/stones.rs", 10),
            ("s008/stones.js", 1),
            ("s007/stones.c", 50),
            ("s003/stones.cpp", 8),
            ("s001/stones.py", 6),
            ("s009/stones.c", 1),
            ("s010/stones.rs", 4),
        ],
    ),
];

pub const PROBLEMS: [&str; 3] = [MIX[0].0, MIX[1].0, MIX[2].0];

pub struct Entry {
    pub student: String,
    pub problem: &'static str,
    pub verdict: String,
    /// None if nothing is handed in.
    pub file: Option<String>,
}

pub fn comment(file: &str, text: &str) -> String {
    format!("\n{} {text}\n", if file.ends_with(".py") { "#" } else { "//" })
}

/// Writes the class under `submissions`, and returns it in the order of a report.
pub fn hand_in(folder: &Folder, students: usize) -> Vec<Entry> {
    let (verdicts, mut entries) = (example_verdicts(), Vec::new());
    for number in 0..students {
        let student = format!("s{number:03}");
        for (problem, shares) in MIX {
            let mut hundred =
                shares.iter().flat_map(|&(file, share)| std::iter::repeat_n(file, share));
            // A stride that is prime to 100 meets every place, and spreads the slow programs out.
            let (verdict, file) = match hundred.nth(number * 37 % 100) {
                None => ("MISSING", None),
                Some(example) => {
                    let (author, name) = example.split_once('/').unwrap();
                    let source =
                        fs::read_to_string(repository("submissions").join(example)).unwrap();
                    let file = format!("submissions/{student}/{name}");
                    folder.write(&file, source + &comment(name, &student));
                    let row = format!("{author} {problem} ");
                    (verdicts.lines().find_map(|line| line.strip_prefix(&row)).unwrap(), Some(file))
                }
            };
            entries.push(Entry {
                student: student.clone(),
                problem,
                verdict: verdict.into(),
                file,
            });
        }
    }
    entries
}
