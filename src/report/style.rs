//! Colours and columns.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::judge::Verdict;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const ERROR: Style = BAD.bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const HINT: Style = AnsiColor::Cyan.on_default().bold();

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD.bold(),
        Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError => ERROR,
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => WARNING,
        Verdict::Missing => DIM,
        Verdict::JudgeError => AnsiColor::Magenta.on_default().bold(),
    }
}

pub type Cell = (Style, String);

pub fn plain(text: impl Into<String>) -> Cell {
    (Style::new(), text.into())
}

pub fn verdict_cell(verdict: Verdict) -> Cell {
    (of_verdict(verdict), verdict.names().0.to_owned())
}

/// Rows with their columns lined up, as a terminal measures width.
pub fn table(rows: &[Vec<Cell>], indent: &str) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns)
        .map(|column| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|(_, text)| text.width())
                .max()
                .unwrap_or(0)
        })
        .collect();
    let mut table = String::new();
    for row in rows {
        let mut line = String::new();
        let mut gap = indent.to_owned();
        for ((style, text), width) in row.iter().zip(&widths) {
            if !text.is_empty() {
                line += &format!("{}{style}{text}{style:#}", std::mem::take(&mut gap));
            }
            gap += &" ".repeat(width - text.width() + 2);
        }
        table += &line;
        table.push('\n');
    }
    table
}
