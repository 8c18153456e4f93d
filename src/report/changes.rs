//! Whose verdicts changed between two runs.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::style::{self, BOLD, Cell, DIM, plain};
use crate::grade::Graded;
use crate::gradebook::Change;
use crate::text;

pub fn write_changes(out: &mut impl Write, changes: &[Change]) -> io::Result<()> {
    if changes.is_empty() {
        return writeln!(out, "no verdict or score changed");
    }
    let side = |graded: Option<&Graded>| match graded.map(|graded| &graded.judgement) {
        Some(judgement) => {
            let score = judgement
                .score
                .map_or(String::new(), |score| format!(" {}", text::show_points(score)));
            (
                style::of_verdict(judgement.verdict),
                format!("{}{score}", judgement.verdict.names().0),
            )
        }
        None => (DIM, "absent".to_owned()),
    };
    let row = |change: &Change| {
        vec![
            plain(text::escape(change.student)),
            plain(change.problem),
            side(change.before),
            side(change.after),
            plain(change.causes().join(", ")),
        ]
    };
    let header = ["student", "problem", "before", "after", "what else changed"]
        .map(|title| (BOLD, title.to_owned()));
    let rows: Vec<Vec<Cell>> =
        [header.to_vec()].into_iter().chain(changes.iter().map(row)).collect();
    write!(out, "{}", style::table(&rows, ""))
}

pub fn changes_json(changes: &[Change]) -> Value {
    let side = |graded: Option<&Graded>| {
        graded.map(|Graded { judgement, .. }| json!({"verdict": judgement.verdict, "score": judgement.score.and_then(crate::text::json_number)}))
    };
    let one = |change: &Change| {
        json!({
            "student": change.student,
            "problem": change.problem,
            "before": side(change.before),
            "after": side(change.after),
            "causes": change.causes(),
        })
    };
    json!({"version": 1, "changes": changes.iter().map(one).collect::<Vec<_>>()})
}
