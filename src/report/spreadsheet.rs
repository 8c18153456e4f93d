//! The gradebook as CSV and as a workbook: one row for each student.

use std::io::{self, Write};

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use crate::gradebook::{Gradebook, Row, as_text};
use crate::text;

/// The most that one cell of a workbook can hold.
const MAX_LETTERS: usize = 16_000;

enum Value {
    Text(String),
    /// `None` is an empty cell.
    Number(Option<f64>),
}

fn rows<'a>(book: &'a Gradebook) -> impl Iterator<Item = Vec<Value>> + 'a {
    let ids = || book.results.problems.iter().map(|problem| &problem.id);
    let fixed = |titles: &'static [&str]| titles.iter().map(|&title| title.to_owned());
    let marks = || book.results.mark_columns().map(|column| text::escape(&column.name));
    let has_commits = book.cells().any(|cell| cell.graded.receipt.commit.is_some());
    let header = fixed(&["student", "name", "id"])
        .chain(ids().cloned())
        .chain(marks())
        .chain(fixed(&["total", "max_total"]))
        .chain(ids().map(|id| format!("{id} verdict")))
        .chain(marks().map(|name| format!("{name} comment")))
        .chain(fixed(&["late", "notes"]))
        .chain(fixed(if has_commits { &["commit"] } else { &[] }));
    let words = |words: &str| Value::Text(text::escape(words));
    let line = move |row: &Row| {
        let names = [Some(&row.student.key), row.student.name.as_ref(), row.student.id.as_ref()];
        let points = row.cells.iter().map(|cell| cell.points);
        let points = points.chain(row.marks.iter().map(|mark| mark.points));
        let comments = row.marks.iter().map(|mark| mark.comment_line().unwrap_or_default());
        let mut commits: Vec<&str> =
            row.cells.iter().filter_map(|cell| cell.graded.receipt.commit.as_deref()).collect();
        commits.dedup();
        let commits = if has_commits { Some(words(&commits.join(" "))) } else { None };
        let late = if row.cells.iter().any(|cell| cell.is_late) { "late" } else { "" };
        (names.into_iter().map(|name| words(name.map_or("", String::as_str))))
            .chain(points.chain([row.total(), book.max_total]).map(Value::Number))
            .chain(row.cells.iter().map(|cell| words(cell.graded.judgement.verdict.names().0)))
            .chain(comments.map(Value::Text))
            .chain([words(late), words(&row.notes().collect::<Vec<_>>().join("; "))])
            .chain(commits)
            .collect()
    };
    [header.map(Value::Text).collect()].into_iter().chain(book.rows.iter().map(line))
}

pub fn write_csv(out: &mut impl Write, book: &Gradebook) -> io::Result<()> {
    let cell = |value: &Value| match value {
        Value::Text(words) => as_text(words),
        Value::Number(number) => number.map_or(String::new(), text::show_points),
    };
    let mut writer = csv::Writer::from_writer(out);
    rows(book).try_for_each(|row| writer.write_record(row.iter().map(cell)))?;
    writer.flush()
}

pub fn write_xlsx(out: &mut impl Write, book: &Gradebook) -> io::Result<()> {
    out.write_all(&workbook(book).map_err(io::Error::other)?)
}

fn workbook(book: &Gradebook) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Grades")?;
    sheet.set_row_format(0, &Format::new().set_bold())?.set_freeze_panes(1, 1)?;
    for (row, values) in (0..).zip(rows(book)) {
        for (column, value) in (0..).zip(values) {
            match value {
                Value::Text(words) => {
                    sheet.write_string(row, column, text::clip(&words, MAX_LETTERS))?
                }
                Value::Number(Some(number)) => sheet.write_number(row, column, number)?,
                Value::Number(None) => continue,
            };
        }
    }
    sheet.autofit();
    workbook.save_to_buffer()
}
