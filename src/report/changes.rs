//! Whose verdicts changed between two runs.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::style::{self, BOLD, Cell, DIM, plain};
use crate::gradebook::{self, Change};
use crate::text;

pub fn write_changes(out: &mut impl Write, changes: &[Change]) -> io::Result<()> {
    if changes.is_empty() {
        return writeln!(out, "no verdict or score changed");
    }
    let side = |cell: Option<&gradebook::Cell>| match cell {
        Some(cell) => {
            let verdict = cell.graded.judgement.verdict;
            let mut words = verdict.names().0.to_owned();
            if let Some(score) = cell.score() {
                words += &format!(" {}", text::show_points(score));
            }
            if cell.penalty_percent > 0.0 {
                words += &format!(", less {}%", text::show_points(cell.penalty_percent));
            }
            (style::of_verdict(verdict), words)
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
    let side = |cell: Option<&gradebook::Cell>| {
        let cell = cell?;
        let score = cell.score().and_then(text::json_number);
        let mut side = json!({"verdict": cell.graded.judgement.verdict, "score": score});
        if cell.penalty_percent > 0.0 {
            side["late_percent"] = json!(text::json_number(cell.penalty_percent));
        }
        Some(side)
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
