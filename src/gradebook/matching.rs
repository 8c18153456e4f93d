//! Finds the students of a class among the rows of a roster.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Results;
use super::headings::{Role, squashed, tidy};
use super::roster::{Person, Roster};
use crate::submission::{Platform, Student};

pub struct Matches {
    /// For each row, the index of its student.
    pub students: Vec<Option<usize>>,
    /// The column whose ids are the platform's.
    pub id_column: Option<usize>,
    /// The column by which Moodle's teams were found.
    pub team_column: Option<usize>,
    /// The indices of the students that are teams.
    pub teams: HashSet<usize>,
}

impl Matches {
    /// The indices of the students that have no row.
    pub fn unmatched(&self, students: &[Student]) -> impl Iterator<Item = usize> + use<> {
        let matched: HashSet<usize> = self.students.iter().flatten().copied().collect();
        (0..students.len()).filter(move |index| !matched.contains(index))
    }
}

/// Spreadsheets drop leading zeros, and letter case differs between systems.
pub fn plain_id(id: &str) -> String {
    let id = id.trim().trim_start_matches('\'').trim_start_matches('0');
    id.nfc().flat_map(char::to_lowercase).collect()
}

/// Letters and digits only, in lower case and without accents.
pub fn plain_word(word: &str) -> String {
    squashed(&word.nfd().filter(|&letter| !is_combining_mark(letter)).collect::<String>())
}

pub fn plain_words(name: &str) -> Vec<String> {
    let words = name.split([' ', ',', '\u{A0}']).map(plain_word);
    words.filter(|word| !word.is_empty()).take(8).collect()
}

/// The same for `Last, First`, `First Last` and Canvas's `lastfirst`.
pub fn plain_names(name: &str) -> Vec<String> {
    let words = plain_words(name);
    (0..words.len()).map(|turn| [&words[turn..], &words[..turn]].concat().concat()).collect()
}

/// A team's name as Moodle writes it in a file's name. `Team 1-1` stays apart from `Team 11`.
fn plain_team(name: &str) -> String {
    let name = name
        .replace("amp;", "")
        .replace('_', " ")
        .replace(|sign| "&<>\"`|':\\/".contains(sign), "");
    let name: String = name.nfd().filter(|&letter| !is_combining_mark(letter)).collect();
    name.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The name in the download. A roster may have replaced `name`, and a namesake's key has the id.
pub fn upload_name(student: &Student) -> &str {
    let without_id = |id| student.key.strip_suffix(&format!(" ({id})"));
    student.id.as_ref().and_then(without_id).unwrap_or(&student.key)
}

/// Canvas's anonymous id is for one assignment, and may look like a user's.
pub fn is_anonymous(student: &Student) -> bool {
    student.id.is_some() && student.key.strip_prefix("anon_") == student.id.as_deref()
}

/// Of Moodle's students, the ones that its download names; a roster added the others.
fn is_upload(student: &Student) -> bool {
    student.feedback_name.is_some()
}

/// Pairs each student and row that share a mark with each other and with no one else.
fn pair_off(students: &[Vec<String>], rows: &[Vec<String>], found: &mut [Option<usize>]) {
    let taken: HashSet<usize> = found.iter().flatten().copied().collect();
    let mut owners: HashMap<&String, HashSet<usize>> = HashMap::new();
    for (index, marks) in students.iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
        marks.iter().for_each(|mark| owners.entry(mark).or_default().extend([index]));
    }
    let mut suitors: HashMap<usize, Vec<(usize, usize)>> = HashMap::new();
    for (row, marks) in rows.iter().enumerate().filter(|(row, _)| found[*row].is_none()) {
        let fitting: HashSet<usize> =
            marks.iter().filter_map(|mark| owners.get(mark)).flatten().copied().collect();
        for &student in &fitting {
            suitors.entry(student).or_default().push((row, fitting.len()));
        }
    }
    for (student, suitors) in suitors {
        if let [(row, 1)] = suitors[..] {
            found[row] = Some(student);
        }
    }
}

impl Roster {
    /// By team, then by id, then by email or login, and by name only where no id contradicts it.
    pub(super) fn find<'a>(&self, students: &'a [Student], platform: Option<Platform>) -> Matches {
        if platform == Some(Platform::Git) && self.sheet.roles.contains(&Role::Login.into()) {
            return self.find_clones(students);
        }
        let is_moodle = platform == Some(Platform::Moodle);
        let team_column = if is_moodle { self.team_column(students) } else { None };
        let mut found = match team_column {
            Some(column) => self.by_team(students, column),
            None => vec![None; self.people.len()],
        };
        let teams = found.iter().flatten().copied().collect();

        let id_column = self.id_column(students, platform);
        // Moodle's number is for one assignment only, and means nothing in any other column.
        let own_id = |person: &Person| match (is_moodle, team_column) {
            (true, Some(_)) => person.participant.as_deref().map(plain_id),
            (true, None) => person.number().map(plain_id),
            (false, _) => Some(plain_id(&tidy(self.sheet.cell(person.row, id_column?))?)),
        };
        let id_of = |student: &Student| student.id.as_deref().map(plain_id);
        let known: HashSet<String> = self.people.iter().filter_map(own_id).collect();
        let has_our_ids = students.iter().filter_map(id_of).any(|id| known.contains(&id));
        let goes_by_id = |student: &Student| student.id.is_some() && has_our_ids;
        let may_be_team = if is_moodle { self.may_be_teams(students) } else { HashSet::new() };

        // Students choose their own login and name on GitHub, so those may be another's here.
        let roster_id = |student: &'a Student| match platform {
            Some(Platform::Git) => student.id.as_ref(),
            _ => None,
        };

        let firsts = self.first_rows();
        let mut pass = |of_student: &dyn Fn(&'a Student) -> Vec<String>,
                        of_person: &dyn Fn(&Person) -> Vec<String>| {
            let of_student = |(index, student)| {
                let is_nobody_s = is_anonymous(student) || may_be_team.contains(&index);
                if is_nobody_s { Vec::new() } else { of_student(student) }
            };
            let of_person = |(index, person)| {
                if firsts[index] == index { of_person(person) } else { Vec::new() }
            };
            let students: Vec<_> = students.iter().enumerate().map(of_student).collect();
            let rows: Vec<_> = self.people.iter().enumerate().map(of_person).collect();
            pair_off(&students, &rows, &mut found);
        };
        pass(&|student| Vec::from_iter(id_of(student)), &|person| Vec::from_iter(own_id(person)));
        pass(
            &|student| {
                let key = if goes_by_id(student) { None } else { Some(&student.key) };
                let key = roster_id(student).or(key);
                student.email.iter().chain(key).map(|id| plain_id(id)).collect()
            },
            &|person| {
                let mailbox = person.email.iter().filter_map(|email| email.split('@').next());
                let ids = person.ids.iter().chain(&person.email).chain(&person.participant);
                let ids = ids.chain(&person.login);
                ids.map(String::as_str).chain(mailbox).map(plain_id).collect()
            },
        );
        pass(
            &|student| {
                if goes_by_id(student) {
                    Vec::new()
                } else {
                    plain_names(
                        roster_id(student).or(student.name.as_ref()).unwrap_or(&student.key),
                    )
                }
            },
            &|person| person.label().map_or(Vec::new(), |name| plain_names(name)),
        );
        let students = firsts.iter().map(|&first| found[first]).collect();
        Matches { students, id_column, team_column, teams }
    }

    /// By login or team. A row that has no clone may be that of a student whom a roster added.
    fn find_clones(&self, students: &[Student]) -> Matches {
        let (mut found, teams) = self.by_login(students);
        let id_of = |student: &Student| match student.repository {
            Some(_) => Vec::new(),
            None => Vec::from_iter(student.id.as_deref().map(plain_id)),
        };
        let ids = |person: &Person| person.ids.iter().map(|id| plain_id(id)).collect();
        let rows: Vec<_> = self.people.iter().map(ids).collect();
        pair_off(&students.iter().map(id_of).collect::<Vec<_>>(), &rows, &mut found);
        Matches { students: found, id_column: None, team_column: None, teams }
    }

    /// For each row, the first that is the same person's. A name alone may be a namesake's.
    fn first_rows(&self) -> Vec<usize> {
        let mut firsts = HashMap::new();
        let people = self.people.iter().enumerate();
        let first = people.map(|(index, Person { participant, ids, email, name, .. })| {
            if participant.is_none() && ids.is_empty() && email.is_none() {
                return index;
            }
            *firsts.entry((participant, ids, email, name)).or_insert(index)
        });
        first.collect()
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
                self.sheet.cell(header, column) == own_heading,
                cells.filter(|cell| ids.contains(&plain_id(cell))).count(),
            )
        };
        (0..self.sheet.roles.len())
            .rev()
            .filter(|&column| self.sheet.roles[column] == Some(Role::Id))
            .max_by_key(fit)
    }

    /// The column that has the names of Moodle's uploads, if they are teams and not participants.
    fn team_column(&self, students: &[Student]) -> Option<usize> {
        let sheet = &self.sheet;
        let uploads = || students.iter().filter(|student| is_upload(student));
        let fit = |column: usize| {
            let cells = self.people.iter().map(|person| plain_team(sheet.cell(person.row, column)));
            let cells: HashSet<String> = cells.collect();
            uploads().filter(|upload| cells.contains(&plain_team(upload_name(upload)))).count()
        };
        let by_position = sheet.worksheet.iter().flat_map(|own| own.team_columns(&sheet.rows));
        let by_position = by_position.filter(|&column| sheet.roles[column] != Some(Role::Name));
        let by_heading = sheet.roles.iter().position(|role| *role == Some(Role::Group));
        let (teams, column) = by_position.chain(by_heading).map(|at| (fit(at), at)).max()?;
        // A marker may have a student's name.
        let participants = self.beside_their_numbers(students).filter(|(_, agrees)| *agrees);
        if teams > participants.count() { Some(column) } else { None }
    }

    /// Each row's team, unless two teams' names are one in a download.
    fn by_team(&self, students: &[Student], column: usize) -> Vec<Option<usize>> {
        let cells = || self.people.iter().map(|person| self.sheet.cell(person.row, column));
        let names: Vec<&str> = cells().collect::<HashSet<_>>().into_iter().collect();
        let upload = |student: &Student| {
            if is_upload(student) { vec![plain_team(upload_name(student))] } else { Vec::new() }
        };
        let uploads: Vec<_> = students.iter().map(upload).collect();
        let marks: Vec<_> = names.iter().map(|name| vec![plain_team(name)]).collect();
        let mut found = vec![None; names.len()];
        pair_off(&uploads, &marks, &mut found);
        let teams: HashMap<&str, Option<usize>> = names.into_iter().zip(found).collect();
        cells().map(|name| teams[name]).collect()
    }

    /// Each of Moodle's uploads whose number is a row's, and whether its name is that row's too.
    fn beside_their_numbers(&self, students: &[Student]) -> impl Iterator<Item = (usize, bool)> {
        let rows: HashMap<&str, &Person> =
            self.people.iter().filter_map(|person| Some((person.number()?, person))).collect();
        let uploads = || students.iter().enumerate().filter(|(_, student)| is_upload(student));
        let names: HashSet<&str> = uploads().map(|(_, upload)| upload_name(upload)).collect();
        let are_all_alike = names.len() == 1 && uploads().count() > 1;
        let word = self.sheet.worksheet.as_ref().map(|worksheet| plain_word(&worksheet.word));
        uploads().filter_map(move |(index, upload)| {
            let (person, name) = (rows.get(upload.id.as_deref()?)?, upload_name(upload));
            let is_blind = are_all_alike || word == Some(plain_word(name));
            let listed = person.name.as_deref().unwrap_or("");
            // Moodle can show a name in a short and a long form.
            let mut forms = [name, listed].map(plain_words);
            forms.sort_by_key(Vec::len);
            let [short, long] = forms;
            let agrees = plain_word(name) == plain_word(listed)
                || (!short.is_empty() && short.iter().all(|word| long.contains(word)));
            Some((index, is_blind || agrees))
        })
    }

    /// Whether Moodle's uploads were found in a worksheet that has none of their numbers.
    pub(super) fn is_of_another_assignment(&self, results: &Results, matches: &Matches) -> bool {
        results.platform == Some(Platform::Moodle)
            && self.sheet.worksheet.is_some()
            && matches.team_column.is_none()
            && matches.students.iter().flatten().any(|&index| is_upload(&results.students[index]))
            && self.beside_their_numbers(&results.students).next().is_none()
    }

    /// Moodle's uploads whose number may be a team's, though it is also a participant's.
    fn may_be_teams(&self, students: &[Student]) -> HashSet<usize> {
        let sheet = &self.sheet;
        if sheet.worksheet.iter().all(|worksheet| worksheet.team_columns(&sheet.rows).is_empty()) {
            return HashSet::new();
        }
        let (agreeing, others): (Vec<_>, Vec<_>) =
            self.beside_their_numbers(students).partition(|(_, agrees)| *agrees);
        // A download is all of teams or all of participants, and a participant may be renamed.
        if agreeing.len() > others.len() {
            return HashSet::new();
        }
        others.into_iter().map(|(index, _)| index).collect()
    }
}
