//! Converts between byte offsets and the protocol's positions. The text has `\n` line ends.

use serde::{Deserialize, Serialize};

use crate::document::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

/// What a position's `character` counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Utf32,
}

impl Encoding {
    fn width(self, letter: char) -> usize {
        match self {
            Encoding::Utf8 => letter.len_utf8(),
            Encoding::Utf16 => letter.len_utf16(),
            Encoding::Utf32 => 1,
        }
    }

    pub fn range(self, text: &str, span: &Span) -> Range {
        let position = |offset: usize| {
            let before = &text[..text.floor_char_boundary(offset)];
            let in_line = before.rsplit('\n').next().unwrap_or("");
            Position {
                line: before.matches('\n').count(),
                character: in_line.chars().map(|letter| self.width(letter)).sum(),
            }
        };
        Range { start: position(span.start), end: position(span.end) }
    }

    /// A position past the end of its line means the end of that line.
    pub fn offset(self, text: &str, position: Position) -> usize {
        let line = line_span(text, position.line);
        let mut counted = 0;
        let reached = text[line.clone()].char_indices().find(|(_, letter)| {
            counted += self.width(*letter);
            counted > position.character
        });
        reached.map_or(line.end, |(index, _)| line.start + index)
    }

    /// A line, counted from 0, without its indentation.
    pub fn line(self, text: &str, line: usize) -> Range {
        let span = line_span(text, line);
        self.range(text, &(span.end - text[span.clone()].trim_start().len()..span.end))
    }
}

fn line_span(text: &str, line: usize) -> Span {
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    start..text[start..].find('\n').map_or(text.len(), |length| start + length)
}
