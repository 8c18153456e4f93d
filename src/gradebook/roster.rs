//! A class list, and the students that it adds to a download's.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::Results;
use super::absence::{self, Received, shows_work};
use super::sheet::{Role, Sheet, squashed, tidy};
use super::worksheet::{participant, says_late};
use crate::document::BadFile;
use crate::judge::Verdict;
use crate::submission::{Platform, Student};
use crate::text;

pub struct Roster {
    pub(super) sheet: Sheet,
    pub(super) people: Vec<Person>,
}

/// One row.
pub(super) struct Person {
    pub row: usize,
    /// Moodle's `Participant 501`, in full.
    pub participant: Option<String>,
    pub ids: Vec<String>,
    pub email: Option<String>,
    pub name: Option<String>,
}

impl Person {
    fn read(sheet: &Sheet, row: usize) -> Option<Person> {
        let first = |role| sheet.cells(row, role).next();
        let mut person = Person {
            row,
            participant: first(Role::Participant),
            ids: sheet.cells(row, Role::Id).collect(),
            email: first(Role::Email),
            name: first(Role::Name),
        };
        let parts: Vec<String> =
            [Role::FirstName, Role::LastName].into_iter().filter_map(first).collect();
        if !parts.is_empty() && (person.name.is_none() || parts.len() == 2) {
            person.ids.extend(person.name.replace(parts.join(" ")));
        }
        if sheet.header.is_none() {
            person.ids.extend(tidy(sheet.cell(row, 0)));
            person.name = tidy(sheet.cell(row, 1));
        }
        // Canvas has a student of its own, people add sums, and Excel may state its delimiter.
        let is_furniture = ["studenttest", "total", "average", "mean"]
            .contains(&&*squashed(person.label()?))
            || sheet.cell(row, 0).starts_with("sep=")
            || (sheet.worksheet.is_some() && person.number().is_none());
        let is_heading = sheet.header.is_some_and(|header| sheet.rows[header] == sheet.rows[row]);
        if is_furniture || is_heading { None } else { Some(person) }
    }

    pub fn label(&self) -> Option<&String> {
        self.name
            .as_ref()
            .or(self.ids.first())
            .or(self.email.as_ref())
            .or(self.participant.as_ref())
    }

    /// Moodle's, which is for one assignment only.
    pub fn number(&self) -> Option<&str> {
        Some(participant(self.participant.as_ref()?)?.1)
    }
}

/// What a roster says of a class.
#[derive(Default)]
pub struct Enrolment {
    pub warnings: Vec<String>,
    /// For each student with a row, why absent work is no sure zero, if it is not.
    doubts: HashMap<String, Option<String>>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, BadFile> {
        let sheet = Sheet::read(path)?;
        let points = sheet.points_row();
        let rows = sheet.body().filter(|&row| Some(row) != points);
        let people: Vec<Person> = rows.filter_map(|row| Person::read(&sheet, row)).collect();
        if people.is_empty() {
            return Err(BadFile::whole(
                path,
                "no students: it needs a column such as ID, Username, Email or Name, and a row for each",
            ));
        }
        Ok(Self { sheet, people })
    }

    /// Adds those who have no work in the download, and what else the roster knows.
    pub fn enrol(&self, students: &mut Vec<Student>, received: &Received) -> Enrolment {
        let matches = self.find(students, received.platform);
        let doubts = self.doubts(students, received, &matches);
        let path = text::escape_path(&self.sheet.path);
        let unlisted = |index: usize| {
            format!("{} matches no row of {path}", text::escape(&students[index].key))
        };
        let warnings = matches.unmatched(students).map(unlisted).collect();
        let mut enrolment = Enrolment { warnings, ..Enrolment::default() };

        let mut keys: HashSet<String> =
            students.iter().map(|student| student.key.clone()).collect();
        let mut added = HashSet::new();
        for ((person, found), doubt) in self.people.iter().zip(&matches.students).zip(doubts) {
            // A participant's number may be a team's too.
            let number = match matches.team_column {
                Some(_) => person.participant.as_deref(),
                None => person.number(),
            };
            let own_id = matches.id_column.and_then(|at| tidy(self.sheet.cell(person.row, at)));
            let id = number.map(str::to_owned).or(own_id).or(person.ids.first().cloned());
            if let &Some(index) = found {
                let student = &mut students[index];
                if !matches.teams.contains(&index) {
                    student.name = person.name.clone().or(student.name.take());
                    student.id = student.id.take().or(id);
                    student.email = student.email.take().or(person.email.clone());
                }
                enrolment.doubts.insert(student.key.clone(), doubt);
                continue;
            }
            if !added.insert((id.clone(), person.label())) {
                continue;
            }
            let label = match (&id, received.platform) {
                (Some(id), None | Some(Platform::Blackboard)) => id.clone(),
                _ => person.label().cloned().unwrap_or_default(),
            };
            let mut key = label.clone();
            let marks =
                id.iter().cloned().chain((person.row + 1..).map(|row| format!("row {row}")));
            for mark in marks {
                if keys.insert(key.clone()) {
                    break;
                }
                key = format!("{label} ({mark})");
            }
            enrolment.doubts.insert(key.clone(), doubt);
            let (name, email) = (person.name.clone(), person.email.clone());
            students.push(Student { name, id, email, ..Student::named(&key) });
        }
        students.sort_by_cached_key(|student| text::natural_key(&student.key));
        enrolment
    }

    /// Moodle's download does not say what was late, but its worksheet does.
    pub fn mark_late(&self, results: &mut Results) {
        let (Some(worksheet), rows) = (&self.sheet.worksheet, &self.sheet.rows) else { return };
        let matches = self.find(&results.students, results.platform);
        let Some(status) = worksheet.status_column(rows, matches.team_column) else { return };
        // Work that is overdue has a duration in that place too.
        let is_late = |person: &Person| {
            says_late(self.sheet.cell(person.row, status))
                && worksheet.has_handed_in(&rows[person.row]) != Some(false)
        };
        let (mut late, mut on_time) = (HashSet::new(), HashSet::new());
        for (person, found) in self.people.iter().zip(&matches.students) {
            let kind = if is_late(person) { &mut late } else { &mut on_time };
            kind.extend(found.map(|index| &results.students[index].key));
        }
        // A team has one grade, so one member's extension is all of theirs.
        late.retain(|key| !on_time.contains(key));
        for graded in &mut results.graded {
            if graded.judgement.verdict != Verdict::Missing && late.contains(&graded.student) {
                graded.receipt.marked_late = true;
            }
        }
    }
}

impl Results {
    /// Returns the warnings.
    pub fn enrol(&mut self, roster: &Roster) -> Vec<String> {
        let received = self.received();
        let enrolment = roster.enrol(&mut self.students, &received);
        self.complete();
        self.score_absences(&enrolment, &received);
        enrolment.warnings
    }

    /// Gives 0 for absent work where the roster leaves no doubt, and no score where it does.
    pub fn score_absences(&mut self, enrolment: &Enrolment, received: &Received) {
        for graded in &mut self.graded {
            let Some(doubt) = enrolment.doubts.get(&graded.student) else { continue };
            // What the download itself shows of a student stands.
            let is_settled = shows_work(graded)
                || (graded.judgement.score.is_some()
                    && received.uploaders.contains(&graded.student));
            if !is_settled {
                graded.judgement = absence::judgement(doubt.as_deref());
            }
        }
    }
}
