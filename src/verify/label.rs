//! What the name of a folder under `solutions/` promises of the programs in it.

use crate::judge::{Judgement, Verdict};

const VERDICTS: [Verdict; 7] = [
    Verdict::Accepted,
    Verdict::WrongAnswer,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::RuntimeError,
    Verdict::CompileError,
];

pub const KNOWN: &str =
    "AC, WA, TLE, MLE, OLE, RE, CE, PARTIAL, REJECTED, or several joined as in WA-or-TLE";

/// `None` if `label` is not one.
pub fn is_met(label: &str, judgement: &Judgement, max_score: f64) -> Option<bool> {
    let (verdict, score) = (judgement.verdict, judgement.score.unwrap_or(0.0));
    let is_full = score >= crate::judge::rounded(max_score);
    let meets = |word: &str| match word {
        "AC" => Some(verdict == Verdict::Accepted && is_full),
        "PARTIAL" => Some(score > 0.0 && !is_full),
        "REJECTED" => Some(!matches!(verdict, Verdict::Accepted | Verdict::CompileError)),
        _ => VERDICTS.iter().find(|known| known.names().0 == word).map(|known| *known == verdict),
    };
    label.to_uppercase().split("-OR-").try_fold(false, |is_met, word| Some(is_met | meets(word)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_met_only_by_what_it_names() {
        let got = |verdict, score| Judgement {
            score: Some(score),
            ..Judgement::untested(verdict, String::new())
        };
        let cases = [
            ("AC", got(Verdict::Accepted, 100.0), Some(true)),
            ("AC", got(Verdict::Accepted, 90.0), Some(false)),
            ("wa-or-tle", got(Verdict::TimeLimit, 0.0), Some(true)),
            ("WA-or-TLE", got(Verdict::RuntimeError, 0.0), Some(false)),
            ("PARTIAL", got(Verdict::WrongAnswer, 40.0), Some(true)),
            ("PARTIAL", got(Verdict::WrongAnswer, 0.0), Some(false)),
            ("REJECTED", got(Verdict::CompileError, 0.0), Some(false)),
            ("WA-or-slow", got(Verdict::WrongAnswer, 0.0), None),
        ];
        for (label, judgement, wanted) in cases {
            assert_eq!(is_met(label, &judgement, 100.0), wanted, "{label}");
        }
    }
}
