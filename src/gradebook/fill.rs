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

pub struct Filled {
    pub bytes: Vec<u8>,
    pub summary: String,
    pub warnings: Vec<String>,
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

/// The most points that a column has.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Scale {
    points: f64,
    has_decimal_comma: bool,
}

impl Scale {
    /// Where digits `may_group`, a lone comma before three of them is no decimal point.
    fn read(cell: &str, may_group: bool) -> Option<Scale> {
        let cell = cell.trim();
        let (mark, after) =
            cell.rfind([',', '.']).map_or(("", 0), |at| (&cell[at..=at], cell.len() - at - 1));
        let has_decimal_comma = mark == "," && (cell.contains('.') || after != 3 || !may_group);
        let plain = if has_decimal_comma {
            cell.replace('.', "").replace(',', ".")
        } else {
            cell.replace(',', "")
        };
        let points =
            plain.parse().ok().filter(|points: &f64| points.is_finite() && *points > 0.0)?;
        Some(Scale { points, has_decimal_comma })
    }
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
                let fault =
                    wanted.map_or(String::new(), |wanted| format!("no one column is `{wanted}`; "));
                let choice = if likely.is_empty() {
                    "a title for a new one".to_owned()
                } else {
                    format!("one of `{}`", likely.join("`, `"))
                };
                return Err(BadFile::whole(
                    path,
                    format!("{fault}say which column gets the grades, with --column and {choice}"),
                ));
            }
        };
        Ok(Self { roster, column, headings })
    }

    fn scale(&self) -> Option<Scale> {
        let (sheet, people) = (&self.roster.sheet, &self.roster.people);
        let canvas = || {
            let row = sheet.rows.iter().take(people[0].row).find(|row| is_points_row(row))?;
            Scale::read(row.get(self.column)?, true)
        };
        // The maximum is beside each grade.
        let moodle = || {
            let beside = |row: usize| sheet.rows[row].get(self.column + 1);
            let is_stated = sheet.roles.contains(&Some(Role::Participant))
                && people.iter().all(|person| beside(person.row) == beside(people[0].row));
            Scale::read(beside(people[0].row).filter(|_| is_stated)?, false)
        };
        let blackboard = || {
            let (_, inside) = self.headings[self.column].rsplit_once('[')?;
            inside.split([' ', ']']).find_map(|word| Scale::read(word, true))
        };
        canvas().or_else(moodle).or_else(blackboard)
    }

    pub fn fill(&self, book: &Book) -> io::Result<Filled> {
        let (mut sheet, results, scale) = (self.roster.sheet.clone(), book.results, self.scale());
        let found = self.roster.find(&results.students, results.platform);
        let (mut filled, mut notes) = (vec![false; book.rows.len()], Vec::new());
        let (mut untouched, mut replaced) = (0, 0);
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
            let name = text::escape(&results.students[student].key);
            let ratio = scale
                .zip(book.max_total)
                .filter(|(_, most)| *most > 0.0)
                .map_or(1.0, |(scale, most)| scale.points / most);
            let grade = book.rows[student].total().map(|total| show_points(total * ratio));
            let earlier = row[self.column].trim().replace(',', ".").parse().map(show_points).ok();
            replaced += usize::from(earlier.is_some() && earlier != grade);
            match grade {
                _ if row[self.column].trim().eq_ignore_ascii_case("EX") => {
                    notes.push(format!("{name} is excused, and stays so"))
                }
                Some(grade) if scale.is_some_and(|scale| scale.has_decimal_comma) => {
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
        if untouched > 0 {
            notes.push(format!(
                "{} with no results left unchanged; give the same file to --roster for zeros",
                text::count(untouched, "row")
            ));
        }
        if replaced > 0 {
            notes.push(format!(
                "the copy replaces {} in that column",
                text::count(replaced, "earlier grade")
            ));
        }
        let most = scale
            .map(|scale| scale.points)
            .or(book.max_total)
            .map_or(String::new(), |most| format!(", out of {}", show_points(most)));
        let (rows, path) = (
            text::count(self.roster.people.len() - untouched, "row"),
            text::escape_path(&sheet.path),
        );
        Ok(Filled {
            bytes: sheet.to_bytes()?,
            summary: format!(
                "filled `{}` in {rows}{most}",
                text::escape(&self.headings[self.column])
            ),
            warnings: notes.into_iter().map(|note| format!("{path}: {note}")).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Scale;

    #[test]
    fn points_are_read_in_any_locale() {
        let cases = [
            ("10", true, 10.0, false),
            ("1,000", true, 1000.0, false),
            ("1,000.50", true, 1000.5, false),
            ("1.000,50", true, 1000.5, true),
            ("7,50", true, 7.5, true),
            ("10,000", false, 10.0, true),
        ];
        for (cell, may_group, points, has_decimal_comma) in cases {
            assert_eq!(
                Scale::read(cell, may_group),
                Some(Scale { points, has_decimal_comma }),
                "{cell}"
            );
        }
        assert_eq!(["(read only)", "NaN", "0", ""].map(|cell| Scale::read(cell, true)), [None; 4]);
    }
}
