//! How a checker or an interactor that is built with testlib.h says what it decided.

/// What `_pc(n)` is out of, unless the problem says otherwise. testlib.h leaves that to the judge.
const PERCENT: f64 = 100.0;

const WRONG: [&str; 3] = ["wrong answer", "wrong output format", "unexpected eof"];
const PARTIAL: &str = "partially correct (";
const POINTS: &str = "points";

#[derive(Debug, PartialEq)]
pub enum Decision<'a> {
    Right,
    /// It said so in testlib's words, which a crash would not.
    Wrong,
    /// Only the exit code says so, and an uncaught exception ends with the same.
    WrongOrCrashed,
    /// The score as it was written, and what it is out of by default.
    Score(&'a str, f64),
    Failed,
}

/// `_pc(n)` ends with the code n, which other verdicts use too, so the words must decide.
pub fn decision(code: i32, stderr: &str) -> Decision<'_> {
    let verdict = from_verdict(stderr);
    if let Some((score, _)) = verdict.strip_prefix(PARTIAL).and_then(|rest| rest.split_once(')')) {
        // `-DTESTSYS` adds 50, and Unix keeps one byte of an exit code.
        let is_its_code =
            |score: u16| [0, 50].iter().any(|base| (i32::from(score) + base) % 256 == code % 256);
        if score.parse().is_ok_and(is_its_code) {
            return Decision::Score(score, PERCENT);
        }
    }
    let says_wrong = WRONG.iter().any(|words| verdict.starts_with(words));
    match code {
        0 => Decision::Right,
        // 5 is that of `-DEJUDGE`.
        1 | 2 | 4 | 5 | 8 if says_wrong => Decision::Wrong,
        1 | 2 | 4 | 8 => Decision::WrongOrCrashed,
        7 => Decision::Score(verdict.trim_start_matches(POINTS).trim(), 1.0),
        _ => Decision::Failed,
    }
}

/// Skips what the checker printed for its author. The first verdict counts, since the rest of its
/// message may quote the output.
fn from_verdict(stderr: &str) -> &str {
    let mut start = 0;
    for line in stderr.split_inclusive('\n') {
        let mut verdicts = WRONG.iter().chain(&["ok ", "FAIL ", "points ", PARTIAL]);
        if verdicts.any(|words| line.starts_with(words)) {
            return &stderr[start..];
        }
        start += line.len();
    }
    // What it printed may not have ended its line.
    &stderr[stderr.find(PARTIAL).or(stderr.find("points ")).unwrap_or(0)..]
}

/// testlib starts each message with its verdict.
pub fn without_verdict(message: &str) -> &str {
    ["wrong answer ", "wrong output format "]
        .iter()
        .find_map(|verdict| message.strip_prefix(verdict))
        .unwrap_or(message)
}

#[cfg(test)]
mod tests {
    use super::Decision::*;

    #[test]
    fn the_words_decide_where_exit_codes_collide() {
        let cases = [
            (0, "partially correct (0) none\n", Score("0", 100.0)),
            (1, "partially correct (1) \n", Score("1", 100.0)),
            (3, "partially correct (3) \n", Score("3", 100.0)),
            (7, "partially correct (7) \n", Score("7", 100.0)),
            (42, "n = 5\npartially correct (42) \n", Score("42", 100.0)),
            (0, "n = 5partially correct (0) \n", Score("0", 100.0)),
            (75, "partially correct (25) \n", Score("25", 100.0)),
            (0, "partially correct (256) \n", Score("256", 100.0)),
            (7, "n = 5\npoints 0.5 half\n", Score("0.5 half", 1.0)),
            (1, "wrong answer found x\npartially correct (1)\n", Wrong),
            (0, "ok found partially correct (0)\n", Right),
            (5, "wrong answer \n", Wrong),
            (1, "partially correct (99)\n", WrongOrCrashed),
            (3, "FAIL no answer\n", Failed),
            (50, "", Failed),
        ];
        for (code, stderr, expected) in cases {
            assert_eq!(super::decision(code, stderr), expected, "{code} {stderr}");
        }
    }
}
