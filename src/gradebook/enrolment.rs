//! What a roster adds to a download: the absent students, their names, and who was late.

use std::collections::{HashMap, HashSet};

use super::Results;
use super::absence::{self, Received, shows_work};
use super::headings::tidy;
use super::roster::{Person, Roster};
use super::worksheet::says_late;
use crate::judge::Verdict;
use crate::submission::{Platform, Student};
use crate::text;

/// What a roster says of a class.
#[derive(Default)]
pub struct Enrolment {
    pub warnings: Vec<String>,
    /// For each student with a row, why absent work is no sure zero, if it is not.
    doubts: HashMap<String, Option<String>>,
}

impl Roster {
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
                (Some(id), Some(Platform::Git)) => person.login.as_ref().unwrap_or(id).clone(),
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
                || graded.receipt.commit.is_some()
                || graded.receipt.no_work.is_some()
                || (graded.judgement.score.is_some()
                    && received.uploaders.contains(&graded.student));
            if !is_settled {
                graded.judgement = absence::judgement(doubt.as_deref());
            }
        }
    }
}
