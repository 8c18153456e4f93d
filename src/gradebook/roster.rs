//! Finds the students of a class among the rows of a sheet.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::Results;
use super::sheet::{Role, Sheet, is_points_row, squashed, tidy};
use crate::document::BadFile;
use crate::judge::Verdict;
use crate::submission::{Platform, Student};
use crate::text;

pub struct Roster {
    pub(super) sheet: Sheet,
    pub(super) people: Vec<Person>,
}

/// One row.
#[derive(Default)]
pub(super) struct Person {
    pub row: usize,
    participant: Option<String>,
    ids: Vec<String>,
    email: Option<String>,
    name: Option<String>,
    group: Option<String>,
    is_late: bool,
}

impl Person {
    fn read(sheet: &Sheet, row: usize) -> Option<Person> {
        let first = |role| sheet.cells(row, role).next();
        let mut person = Person {
            row,
            participant: first(Role::Participant)
                .and_then(|cell| Some(cell.rsplit(' ').next()?.to_owned())),
            ids: sheet.cells(row, Role::Id).collect(),
            email: first(Role::Email),
            name: first(Role::Name),
            group: first(Role::Group),
            is_late: first(Role::Status)
                .is_some_and(|status| status.split_whitespace().any(|word| word == "late")),
        };
        let parts: Vec<String> =
            [Role::FirstName, Role::LastName].into_iter().filter_map(first).collect();
        if !parts.is_empty() && (person.name.is_none() || parts.len() == 2) {
            person.ids.extend(person.name.replace(parts.join(" ")));
        }
        if sheet.header.is_none() {
            person.ids.extend(sheet.rows[row].first().and_then(|cell| tidy(cell)));
            person.name = sheet.rows[row].get(1).and_then(|cell| tidy(cell));
        }
        // Canvas has a student of its own, and people add sums.
        let is_furniture = is_points_row(&sheet.rows[row])
            || person.label().is_some_and(|label| {
                ["studenttest", "total", "average", "mean"].contains(&&*squashed(label))
            });
        let is_heading = sheet.header.is_some_and(|header| sheet.rows[header] == sheet.rows[row]);
        (!is_furniture && !is_heading && person.label().is_some()).then_some(person)
    }

    fn label(&self) -> Option<&String> {
        self.name
            .as_ref()
            .or(self.ids.first())
            .or(self.email.as_ref())
            .or(self.participant.as_ref())
    }
}

/// Spreadsheets drop leading zeros, and letter case differs between systems.
fn plain_id(id: &str) -> String {
    id.trim().trim_start_matches('\'').trim_start_matches('0').to_lowercase()
}

/// The same for `Doe, Jane`, `Jane Doe` and Canvas's `doejane`, with accents or without.
fn plain_names(name: &str) -> Vec<String> {
    let words: Vec<String> = name
        .split([' ', ',', '\u{A0}'])
        .map(|word| squashed(&word.nfd().collect::<String>()))
        .filter(|word| !word.is_empty())
        .take(8)
        .collect();
    (0..words.len()).map(|turn| [&words[turn..], &words[..turn]].concat().concat()).collect()
}

fn names_of(student: &Student) -> Vec<String> {
    plain_names(student.name.as_ref().unwrap_or(&student.key))
}

/// Pairs each student and person that share a mark with each other and with no one else.
fn pair_off(students: &[Vec<String>], people: &[Vec<String>], found: &mut [Option<usize>]) {
    let taken: HashSet<usize> = found.iter().flatten().copied().collect();
    let mut owners: HashMap<&String, HashSet<usize>> = HashMap::new();
    for (index, marks) in students.iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
        marks.iter().for_each(|mark| owners.entry(mark).or_default().extend([index]));
    }
    let mut suitors: HashMap<usize, Vec<(usize, usize)>> = HashMap::new();
    for (person, marks) in people.iter().enumerate().filter(|(person, _)| found[*person].is_none())
    {
        let fitting: HashSet<usize> =
            marks.iter().filter_map(|mark| owners.get(mark)).flatten().copied().collect();
        fitting
            .iter()
            .for_each(|&student| suitors.entry(student).or_default().push((person, fitting.len())));
    }
    for (student, suitors) in suitors {
        if let [(person, 1)] = suitors[..] {
            found[person] = Some(student);
        }
    }
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, BadFile> {
        let sheet = Sheet::read(path)?;
        let rows = sheet.header.map_or(0, |header| header + 1)..sheet.rows.len();
        let people: Vec<Person> = rows.filter_map(|row| Person::read(&sheet, row)).collect();
        if people.is_empty() {
            return Err(BadFile::whole(
                path,
                "no students: it needs a column such as ID, Username, Email or Name, and a row for each",
            ));
        }
        Ok(Self { sheet, people })
    }

    /// The one column that holds the students' ids. The others may hold other numbers that are equal.
    fn id_column(&self, students: &[Student], platform: Option<Platform>) -> Option<usize> {
        let Some(header) = self.sheet.header else { return Some(0) };
        let own_heading = match platform {
            Some(Platform::Canvas) => "ID",
            Some(Platform::Blackboard) => "Username",
            _ => "",
        };
        let ids: HashSet<String> =
            students.iter().flat_map(|student| &student.id).map(|id| plain_id(id)).collect();
        let fit = |&column: &usize| {
            let cells = self.sheet.rows.iter().filter_map(|row| tidy(row.get(column)?));
            (
                self.sheet.rows[header][column].trim() == own_heading,
                cells.filter(|cell| ids.contains(&plain_id(cell))).count(),
            )
        };
        (0..self.sheet.roles.len())
            .rev()
            .filter(|&column| self.sheet.roles[column] == Some(Role::Id))
            .max_by_key(fit)
    }

    /// For each person, the index of their student. A name counts only where no id contradicts it.
    pub(super) fn find(
        &self,
        students: &[Student],
        platform: Option<Platform>,
    ) -> Vec<Option<usize>> {
        let is_moodle = platform == Some(Platform::Moodle);
        let mut found = vec![None; self.people.len()];
        let mut pass = |of_student: &dyn Fn(&Student) -> Vec<String>,
                        of_person: &dyn Fn(&Person) -> Vec<String>| {
            let people: Vec<_> = self.people.iter().map(of_person).collect();
            pair_off(&students.iter().map(of_student).collect::<Vec<_>>(), &people, &mut found);
        };
        let column = self.id_column(students, platform);
        // Moodle's number is for one assignment only, and means nothing in any other column.
        let own_ids = |person: &Person| -> Vec<String> {
            let in_column = || tidy(self.sheet.rows[person.row].get(column?)?);
            if is_moodle { person.participant.clone() } else { in_column() }.into_iter().collect()
        };
        let known: HashSet<String> =
            self.people.iter().flat_map(own_ids).map(|id| plain_id(&id)).collect();
        let has_our_ids =
            students.iter().flat_map(|student| &student.id).any(|id| known.contains(&plain_id(id)));
        let goes_by_id = |student: &Student| student.id.is_some() && has_our_ids;
        pass(&|student| student.id.iter().map(|id| plain_id(id)).collect(), &|person| {
            own_ids(person).iter().map(|id| plain_id(id)).collect()
        });
        pass(
            &|student| {
                student
                    .email
                    .iter()
                    .chain((!goes_by_id(student)).then_some(&student.key))
                    .map(|id| plain_id(id))
                    .collect()
            },
            &|person| {
                let mailbox = person.email.iter().filter_map(|email| email.split('@').next());
                person
                    .ids
                    .iter()
                    .chain(&person.email)
                    .map(String::as_str)
                    .chain(mailbox)
                    .map(plain_id)
                    .collect()
            },
        );
        pass(
            &|student| match goes_by_id(student) {
                true => Vec::new(),
                false => names_of(student),
            },
            &|person| person.label().map_or(Vec::new(), |name| plain_names(name)),
        );
        for (person, found) in
            self.people.iter().zip(&mut found).filter(|(_, found)| found.is_none() && is_moodle)
        {
            *found = person
                .group
                .as_ref()
                .and_then(|group| students.iter().position(|student| student.key == *group));
        }
        found
    }

    /// Adds those who handed nothing in, and what else the roster knows. Returns the warnings.
    pub fn enrol(&self, students: &mut Vec<Student>, platform: Option<Platform>) -> Vec<String> {
        let found = self.find(students, platform);
        let listed: HashSet<usize> = found.iter().flatten().copied().collect();
        let unplaced: Vec<&Student> = students
            .iter()
            .enumerate()
            .filter_map(|(index, student)| (!listed.contains(&index)).then_some(student))
            .collect();
        let path = text::escape_path(&self.sheet.path);
        let warnings = unplaced
            .iter()
            .map(|student| format!("{path}: no one row is that of {}", text::escape(&student.key)))
            .collect();
        let mut keys: HashSet<String> =
            students.iter().map(|student| student.key.clone()).collect();
        // A row that may be theirs must not get a zero.
        let doubtful: HashSet<String> = unplaced.into_iter().flat_map(names_of).collect();
        let is_doubtful = |person: &Person| {
            person
                .label()
                .is_some_and(|name| plain_names(name).iter().any(|name| doubtful.contains(name)))
        };
        let mut added = HashSet::new();
        for (person, found) in self.people.iter().zip(found) {
            let id = person.participant.as_ref().or(person.ids.first()).cloned();
            if let Some(student) = found.map(|index| &mut students[index]) {
                if person.group.as_ref() != Some(&student.key) {
                    student.name = person.name.clone().or(student.name.take());
                    student.id = student.id.take().or(id);
                    student.email = student.email.take().or(person.email.clone());
                }
            } else if !is_doubtful(person) && added.insert((id.clone(), person.label())) {
                let goes_by_id = matches!(platform, None | Some(Platform::Blackboard));
                let label = id
                    .as_ref()
                    .filter(|_| goes_by_id)
                    .or(person.label())
                    .cloned()
                    .unwrap_or_default();
                let mark = id.clone().unwrap_or_else(|| format!("row {}", person.row + 1));
                let key =
                    if keys.insert(label.clone()) { label } else { format!("{label} ({mark})") };
                students.push(Student {
                    key,
                    name: person.name.clone(),
                    id,
                    email: person.email.clone(),
                    feedback_name: None,
                });
            }
        }
        students.sort_by_cached_key(|student| text::natural_key(&student.key));
        warnings
    }

    /// Moodle's download does not say what was late, but its worksheet does.
    pub fn mark_late(&self, results: &mut Results) {
        let found = self.people.iter().zip(self.find(&results.students, results.platform));
        let late: HashSet<&String> = found
            .filter(|(person, _)| person.is_late)
            .filter_map(|(_, found)| Some(&results.students[found?].key))
            .collect();
        for graded in
            results.graded.iter_mut().filter(|graded| graded.judgement.verdict != Verdict::Missing)
        {
            graded.receipt.marked_late |= late.contains(&graded.student);
        }
    }
}

impl Results {
    /// Returns the warnings.
    pub fn enrol(&mut self, roster: &Roster) -> Vec<String> {
        let warnings = roster.enrol(&mut self.students, self.platform);
        self.complete();
        warnings
    }
}
