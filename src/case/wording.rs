//! One line that says how a run is not as expected.

use super::{Mismatch, is_text};
use crate::compare::Comparison;
use crate::text;

impl Mismatch<'_> {
    /// `None` for the output, which a comparison or a checker describes.
    pub fn describe(&self, comparison: &Comparison) -> Option<String> {
        let shown = |words: &str| text::clip(&text::escape(words), 80);
        Some(match *self {
            Mismatch::Stdout => return None,
            Mismatch::Pattern(pattern) => {
                let stream = if pattern.is_for_stderr { "standard error" } else { "the output" };
                let verb = if pattern.is_literal { "contain" } else { "match the pattern" };
                format!("{stream} does not {verb} `{}`", shown(&pattern.text))
            }
            Mismatch::MissingFile { name, .. } => {
                format!("the file `{}` was not written", shown(name))
            }
            Mismatch::File { name, expected, actual } => {
                let difference = match comparison.difference(expected, actual) {
                    Some(difference) if is_text(expected) => comparison.describe(&difference),
                    _ => first_other_byte(expected, actual),
                };
                format!("in the file `{}`, {difference}", shown(name))
            }
            Mismatch::Exit { expected, actual } => {
                format!("expected exit code {expected}, got {actual}")
            }
        })
    }
}

fn first_other_byte(expected: &[u8], actual: &[u8]) -> String {
    match expected.iter().zip(actual).position(|(wanted, got)| wanted != got) {
        Some(at) => format!(
            "at offset {at}: expected the byte 0x{:02X}, got 0x{:02X}",
            expected[at], actual[at]
        ),
        None => format!("expected {}, got {}", text::count(expected.len(), "byte"), actual.len()),
    }
}
