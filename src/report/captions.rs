//! The words around a run's input and outputs, which every report uses.

use crate::judge::{Excerpt, RunSummary};
use crate::text;

pub fn expected_title(run_summary: &RunSummary) -> &'static str {
    if run_summary.is_one_of_many { "One right answer" } else { "Expected" }
}

/// What to say after an excerpt's lines, if anything.
pub fn note(excerpt: &Excerpt) -> Option<String> {
    match excerpt.lines_left_out {
        0 if excerpt.lines.is_empty() => Some("⟨nothing⟩".to_owned()),
        0 => None,
        more => Some(format!("⟨{} not shown⟩", text::count(more, "line"))),
    }
}
