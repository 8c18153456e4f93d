//! The part of a text that a report shows.

use serde::{Deserialize, Serialize};

use crate::case::is_text;
use crate::text;

/// The first lines of a text, escaped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    pub lines: Vec<String>,
    pub lines_left_out: usize,
}

impl Excerpt {
    const MAX_LINES: usize = 20;

    pub fn new(bytes: &[u8]) -> Self {
        let mut lines = bytes
            .split_inclusive(|&byte| byte == b'\n')
            .map(|line| line.strip_suffix(b"\n").unwrap_or(line));
        let shown =
            lines.by_ref().take(Self::MAX_LINES).map(|line| text::excerpt(line, 0)).collect();
        Self { lines: shown, lines_left_out: lines.count() }
    }

    pub(super) fn of_file(content: &[u8]) -> Self {
        if is_text(content) {
            return Self::new(content);
        }
        let lines = vec![format!("⟨{} that are not text⟩", text::count(content.len(), "byte"))];
        Self { lines, lines_left_out: 0 }
    }
}
