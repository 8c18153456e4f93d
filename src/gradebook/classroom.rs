//! Finds a folder's clones among the rows of GitHub Classroom's roster.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::headings::Role;
use super::roster::{Person, Roster};
use crate::submission::Student;

/// A team's name as it stands in a repository's. Logins stay as they are, but for their case.
fn slug(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
}

impl Roster {
    /// For each row, the index of the student with its login or its team; and those that are teams.
    pub(super) fn by_login(&self, students: &[Student]) -> (Vec<Option<usize>>, HashSet<usize>) {
        let login_of = |person: &Person| person.login.as_deref().map(slug);
        let team_of =
            |person: &Person| self.sheet.cells(person.row, Role::Team).next().as_deref().map(slug);
        let owners = self.people.iter().flat_map(|person| [login_of(person), team_of(person)]);
        let owners: HashSet<String> = owners.flatten().collect();

        // A login may have hyphens, so the assignment's name is the prefix that leaves most logins.
        let keys: Vec<String> = students.iter().map(|student| slug(&student.key)).collect();
        let prefixes =
            keys.iter().flat_map(|key| key.match_indices('-').map(|(at, _)| &key[..=at]));
        let prefixes: BTreeSet<&str> = prefixes.chain([""]).collect();
        let has_prefix = |&at: &usize| students[at].repository.as_ref() == Some(&students[at].key);
        let fit = |prefix: &&str| {
            let rests = (0..keys.len()).filter(has_prefix).map(|at| keys[at].strip_prefix(prefix));
            let rests: Option<Vec<&str>> = rests.collect();
            rests.map(|rests| rests.iter().filter(|rest| owners.contains(**rest)).count())
        };
        let prefix = prefixes.into_iter().rev().max_by_key(fit).unwrap_or("");

        let mut indices: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, key) in keys.iter().enumerate() {
            indices.entry(key.strip_prefix(prefix).unwrap_or(key)).or_default().push(index);
        }
        let only = |owner: Option<String>| match indices.get(owner?.as_str())?[..] {
            [index] => Some(index),
            _ => None,
        };
        let teams = self.people.iter().filter_map(|person| only(team_of(person))).collect();
        let found = |person| only(team_of(person)).or_else(|| only(login_of(person)));
        (self.people.iter().map(found).collect(), teams)
    }
}
