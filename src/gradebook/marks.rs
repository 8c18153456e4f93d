//! Columns that are marked by hand: how `grades.toml` declares them, and what is saved of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Exercise;
use super::headings::squashed;
use crate::document::{Entry, Table};
use crate::submission::Student;
use crate::text;

/// The titles of a gradebook's own columns.
const RESERVED: [&str; 8] =
    ["student", "name", "id", "score", "total", "max_total", "late", "notes"];

/// A part of saved results.
#[derive(Clone, Serialize, Deserialize)]
pub struct MarkColumn {
    pub name: String,
    #[serde(serialize_with = "text::whole_if_so")]
    pub points: f64,
    /// The column counts only where this problem does.
    pub problem: Option<String>,
    /// `None` in saved results, which hold the marks themselves.
    #[serde(skip)]
    pub source: Option<MarkSource>,
    pub given: Vec<GivenMark>,
}

/// Where a column's marks are.
#[derive(Clone)]
pub struct MarkSource {
    pub file: PathBuf,
    /// The headings, where `grades.toml` states them.
    pub(super) column: Option<String>,
    pub(super) comment: Option<String>,
}

/// A part of saved results.
#[derive(Clone, Serialize, Deserialize)]
pub struct GivenMark {
    /// The student's key.
    pub student: String,
    /// `None` if there is only a comment so far.
    #[serde(serialize_with = "text::whole_if_so")]
    pub points: Option<f64>,
    pub comment: Option<String>,
}

/// One student's cell in such a column.
pub struct Mark<'a> {
    pub column: &'a MarkColumn,
    pub points: Option<f64>,
    pub comment: Option<&'a str>,
}

impl Mark<'_> {
    /// Escaped, and without its line breaks.
    pub fn comment_line(&self) -> Option<String> {
        Some(text::escape(self.comment?.split_whitespace().collect::<Vec<_>>().join(" ")))
    }
}

impl MarkColumn {
    /// Reads `[[marks]]`. Files are named from `folder`.
    pub(super) fn read_all(entry: &Entry, folder: &Path, problems: &[&str]) -> Vec<MarkColumn> {
        let mut taken: HashSet<String> =
            RESERVED.iter().chain(problems).map(|name| name.to_lowercase()).collect();
        let tables = entry.tables();
        tables.iter().filter_map(|table| Self::read(table, folder, problems, &mut taken)).collect()
    }

    fn read(
        table: &Table,
        folder: &Path,
        problems: &[&str],
        taken: &mut HashSet<String>,
    ) -> Option<MarkColumn> {
        let name = table.require("name", "\"style\"").and_then(|entry| {
            let name = heading(&entry)?;
            if !taken.insert(name.to_lowercase()) {
                return entry.fail(format!("another column is called `{name}`; choose a new name"));
            }
            Some(name)
        });
        let points = table.require("points", "10").and_then(|entry| entry.number(0.01..=1e6));
        let file =
            table.require("file", "\"style.csv\"").and_then(|entry| match entry.string()?.trim() {
                "" => entry.expected("the name of a CSV file"),
                file => Some(folder.join(file)),
            });
        let known: Vec<(&str, &str)> = problems.iter().map(|&id| (id, id)).collect();
        let problem = table.get("problem").and_then(|entry| entry.one_of(&known));
        let [column, comment] = ["column", "comment"].map(|key| heading(&table.get(key)?));
        Some(MarkColumn {
            name: name?,
            points: points?,
            problem: problem.map(str::to_owned),
            source: Some(MarkSource { file: file?, column, comment }),
            given: Vec::new(),
        })
    }

    pub fn counts_with(&self, problems: &[Exercise]) -> bool {
        let counts = |id: &String| problems.iter().any(|own| own.id == *id && own.assigned);
        self.problem.as_ref().is_none_or(counts)
    }

    /// Keeps the marks of these students only.
    pub fn keep(&mut self, students: &[Student]) {
        let keys: HashSet<&String> = students.iter().map(|student| &student.key).collect();
        self.given.retain(|mark| keys.contains(&mark.student));
    }

    /// Adds what an earlier run has in this column for students who have nothing in it now.
    pub(super) fn inherit(&mut self, earlier: &mut [MarkColumn]) {
        let is_same = |other: &&mut MarkColumn| {
            (&other.name, other.points, &other.problem) == (&self.name, self.points, &self.problem)
        };
        let Some(earlier) = earlier.iter_mut().find(is_same) else { return };
        let marked: HashSet<&String> = self.given.iter().map(|mark| &mark.student).collect();
        earlier.given.retain(|mark| !marked.contains(&mark.student));
        self.given.append(&mut earlier.given);
    }
}

fn heading(entry: &Entry) -> Option<String> {
    let heading = entry.string()?.trim();
    if squashed(heading).is_empty() {
        return entry.expected("a column's title, such as \"style\"");
    }
    Some(heading.to_owned())
}
