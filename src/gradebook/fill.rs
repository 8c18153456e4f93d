//! Writes the totals into a platform's own gradebook export, so that it uploads as it is.

use std::io;
use std::path::Path;

use super::sheet::{Role, as_text, is_points_row, squashed};
use super::{Book, Roster};
use crate::document::BadFile;
use crate::text::{self, show_points};

pub struct Upload {
    pub roster: Roster,
    column: usize,
    headings: Vec<String>,
}

/// The title in Canvas's `Title (123)` or Blackboard's `Title [Total Pts: 10 Score] |456`.
fn assignment(heading: &str) -> Option<&str> {
    let is_id = |id: &str| id.trim().parse::<u64>().is_ok();
    let canvas = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let (title, _) = canvas.or(heading.rsplit_once('|')).filter(|(_, id)| is_id(id))?;
    Some(
        title
            .rsplit_once('[')
            .filter(|_| canvas.is_none())
            .map_or(title, |(title, _)| title)
            .trim(),
    )
}

fn amount(cell: &str) -> Option<f64> {
    cell.trim()
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|amount: &f64| amount.is_finite() && *amount > 0.0)
}

impl Upload {
    /// `wanted` names the column, which is needed unless only one takes grades.
    pub fn read(path: &Path, wanted: Option<&str>) -> Result<Self, BadFile> {
        let mut roster = Roster::read(path)?;
        let sheet = &mut roster.sheet;
        let Some(header) = sheet.header else {
            return Err(BadFile::whole(
                path,
                "it has no header with a column such as ID, Username, Email or Name; export it again",
            ));
        };
        let mut headings: Vec<String> =
            sheet.rows[header].iter().map(|heading| heading.trim().to_owned()).collect();
        let is_total = |title: &str| ["Total", "Weighted Total"].contains(&title);
        let takes_grades = |heading: &str| {
            assignment(heading)
                .map_or(["grade", "score"].contains(&&*squashed(heading)), |title| !is_total(title))
        };
        let is_wanted = |heading: &str| match wanted {
            Some(wanted) => [Some(heading), assignment(heading)]
                .into_iter()
                .flatten()
                .any(|title| title.to_lowercase() == wanted.trim().to_lowercase()),
            None => takes_grades(heading),
        };
        let open =
            || headings.iter().enumerate().filter(|(column, _)| sheet.roles[*column].is_none());
        let fitting: Vec<usize> =
            open().filter(|(_, heading)| is_wanted(heading)).map(|(column, _)| column).collect();
        let has_none = !headings.iter().any(|heading| takes_grades(heading))
            && !sheet.roles.contains(&Some(Role::Participant));
        let column = match (&fitting[..], wanted) {
            ([column], _) => *column,
            ([], Some(wanted)) if has_none => {
                headings.push(wanted.to_owned());
                sheet.rows[header].push(as_text(wanted));
                headings.len() - 1
            }
            _ => {
                let likely: Vec<&str> = open()
                    .map(|(_, heading)| &**heading)
                    .filter(|heading| {
                        takes_grades(heading) || !headings.iter().any(|other| takes_grades(other))
                    })
                    .collect();
                let choice = if likely.is_empty() {
                    "a title for a new one".to_owned()
                } else {
                    format!("one of `{}`", likely.join("`, `"))
                };
                return Err(BadFile::whole(
                    path,
                    format!("say which column gets the grades, with --column and {choice}"),
                ));
            }
        };
        Ok(Self { roster, column, headings })
    }

    /// The most points that the platform gives in this row, as it wrote them.
    fn points_possible(&self, row: usize) -> Option<&str> {
        let sheet = &self.roster.sheet;
        let mut above = sheet.rows.iter().take(self.roster.people[0].row);
        let canvas = above.find(|row| is_points_row(row));
        let moodle = || {
            sheet
                .roles
                .contains(&Some(Role::Participant))
                .then(|| sheet.rows[row].get(self.column + 1))?
        };
        let blackboard = || {
            let (_, inside) = self.headings[self.column].rsplit_once('[')?;
            inside.split([' ', ']']).find(|word| amount(word).is_some())
        };
        let stated =
            canvas.and_then(|row| row.get(self.column)).or_else(moodle).map(String::as_str);
        stated.or_else(blackboard).filter(|cell| amount(cell).is_some())
    }

    /// The file, and what its user should be told of it.
    pub fn fill(&self, book: &Book) -> io::Result<(Vec<u8>, Vec<String>)> {
        let (mut sheet, results) = (self.roster.sheet.clone(), book.results);
        let found = self.roster.find(&results.students, results.platform);
        let (mut filled, mut untouched, mut notes) = (vec![false; book.rows.len()], 0, Vec::new());
        for (person, found) in self.roster.people.iter().zip(found) {
            let row = &mut sheet.rows[person.row];
            row.resize(row.len().max(self.headings.len()), String::new());
            for (cell, role) in row.iter_mut().zip(&sheet.roles) {
                if matches!(role, Some(Role::Name | Role::FirstName | Role::LastName))
                    && cell.len() > 1
                {
                    *cell = as_text(cell);
                }
            }
            let Some(student) = found else {
                untouched += 1;
                continue;
            };
            filled[student] = true;
            let (name, possible) =
                (text::escape(&results.students[student].key), self.points_possible(person.row));
            let scale =
                possible.and_then(amount).zip(book.max_total).filter(|(_, most)| *most > 0.0);
            let grade = book.rows[student].total().map(|total| {
                show_points(scale.map_or(total, |(possible, most)| total * possible / most))
            });
            match grade {
                _ if row[self.column].trim().eq_ignore_ascii_case("EX") => {
                    notes.push(format!("{name} is excused, and stays so"))
                }
                Some(grade) if possible.is_some_and(|cell| cell.contains(',')) => {
                    row[self.column] = grade.replace('.', ",")
                }
                Some(grade) => row[self.column] = grade,
                None => {
                    row[self.column].clear();
                    notes.push(format!("{name} could not be graded, so that cell is empty"));
                }
            }
        }
        let absent = results.students.iter().zip(filled).filter(|(_, is_filled)| !is_filled);
        notes.extend(absent.map(|(student, _)| {
            format!("no one row is that of {}, whose grade is left out", text::escape(&student.key))
        }));
        if let Some(most) = book.max_total.filter(|_| self.points_possible(self.roster.people[0].row).is_none()) {
            notes.push(format!("it does not say how many points that column has, so the grades are out of {}", show_points(most)));
        }
        if untouched > 0 {
            notes.push(format!(
                "{} with no results left unchanged; give the same file to --roster for zeros",
                text::count(untouched, "row")
            ));
        }
        let path = text::escape_path(&sheet.path);
        Ok((sheet.to_bytes()?, notes.into_iter().map(|note| format!("{path}: {note}")).collect()))
    }
}
