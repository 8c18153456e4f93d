//! Lays a package's parts out as the groups of `problem.toml`, and copies their tests.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::data::Case;
use super::scoring::Part;
use crate::document::BadFile;
use crate::import::draft::{Draft, Outcome, table};
use crate::problem::{CheckerScores, MAX_GROUPS};
use crate::text;

/// Tests of one part that have the same arguments for the checker.
pub struct Group<'a> {
    pub cases: Vec<&'a Case>,
    pub checker_arguments: Vec<String>,
    /// Its table in `problem.toml`.
    pub keys: Table,
    folder: PathBuf,
    name: String,
    points: f64,
    per_test: bool,
    scores: CheckerScores,
    /// Indices of earlier groups.
    requires: BTreeSet<usize>,
    holds_samples: bool,
}

pub struct Layout<'a> {
    pub groups: Vec<Group<'a>>,
    data: PathBuf,
}

impl<'a> Layout<'a> {
    /// `arguments` gives a test's arguments for the checker.
    pub fn new(
        data: &Path,
        parts: &[Part<'a>],
        arguments: impl Fn(&Case) -> Outcome<Vec<String>>,
    ) -> Outcome<Self> {
        let mut layout = Layout { groups: Vec::new(), data: data.to_owned() };
        let mut part_of_group: Vec<&Path> = Vec::new();
        for part in parts {
            // In `problem.toml`, a group must itself name all that it depends on.
            let mut requires = BTreeSet::new();
            for (index, group) in layout.groups.iter().enumerate() {
                if part.requires.contains(&part_of_group[index]) {
                    requires.extend(group.requires.iter().copied().chain([index]));
                }
            }
            let own = layout.split(part, &requires, &arguments)?;
            layout.add(part, own)?;
            part_of_group.resize(layout.groups.len(), part.folder);
        }
        if layout.groups.len() > MAX_GROUPS {
            let reason = format!("its tests need more than leastcase's {MAX_GROUPS} groups");
            return Err(BadFile::whole(data, reason));
        }
        layout.name_groups();
        Ok(layout)
    }

    fn split(
        &self,
        part: &Part<'a>,
        requires: &BTreeSet<usize>,
        arguments: impl Fn(&Case) -> Outcome<Vec<String>>,
    ) -> Outcome<Vec<Group<'a>>> {
        let mut groups: Vec<Group> = Vec::new();
        for &case in &part.cases {
            let (top, checker_arguments) = (self.top_folder(case), arguments(case)?);
            // Students still see which of the package's groups they passed.
            let is_apart = part.is_pass_fail() && top.starts_with(part.folder);
            let folder = if is_apart { top } else { part.folder.to_owned() };
            let is_its = |group: &&mut Group| {
                group.folder == folder && group.checker_arguments == checker_arguments
            };
            match groups.iter_mut().find(is_its) {
                Some(group) => group.cases.push(case),
                None => groups.push(Group {
                    cases: vec![case],
                    checker_arguments,
                    keys: Table::new(),
                    folder,
                    name: String::new(),
                    points: 0.0,
                    per_test: part.per_test,
                    scores: part.scores,
                    requires: requires.clone(),
                    holds_samples: false,
                }),
            }
        }
        Ok(groups)
    }

    /// `sample`, `secret`, or a folder in `secret`.
    fn top_folder(&self, case: &Case) -> PathBuf {
        let folder = text::folder_of(&case.input);
        let inner = folder.strip_prefix(&self.data).unwrap_or(folder);
        let depth = if inner.starts_with("secret") { 2 } else { 1 };
        self.data.iter().chain(inner.iter().take(depth)).collect()
    }

    /// Shares the part's points among its groups.
    fn add(&mut self, part: &Part, mut own: Vec<Group<'a>>) -> Outcome {
        let first = self.groups.len();
        let is_combined = matches!(part.scores, CheckerScores::Sum | CheckerScores::Average);
        if own.len() == 1 || part.is_pass_fail() {
            let others = first..first + own.len() - 1;
            let last = own.last_mut().expect("a part has tests");
            last.points = part.points;
            last.requires.extend(others);
        } else if part.per_test && !is_combined {
            for group in &mut own {
                group.points = part.points * group.cases.len() as f64 / part.cases.len() as f64;
            }
        } else {
            return Err(BadFile::whole(
                part.folder,
                "leastcase cannot combine the scores of tests whose output validator gets different arguments",
            ));
        }
        self.groups.extend(own);
        Ok(())
    }

    fn name_groups(&mut self) {
        let (samples, mut taken) = (self.data.join("sample"), HashSet::new());
        if let Some(group) = self.groups.iter_mut().find(|group| group.folder.starts_with(&samples))
        {
            group.holds_samples = true;
        }
        for group in &mut self.groups {
            let path =
                text::slashed(group.folder.strip_prefix(&self.data).unwrap_or(&group.folder));
            let plain = path
                .strip_prefix("secret/")
                .unwrap_or(&path)
                .replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "-");
            let (mut name, mut number) = (plain.clone(), 1);
            while !taken.insert(name.to_lowercase()) {
                number += 1;
                name = format!("{plain}-{number}");
            }
            group.name = name;
        }
    }

    /// Whether a failure in this group can cost points.
    pub fn counts(&self, index: usize) -> bool {
        self.groups[index].points > 0.0
            || self.groups.iter().any(|group| group.requires.contains(&index))
    }

    /// Whether a pass-fail problem with no groups would say the same.
    fn needs_no_groups(&self) -> bool {
        let is_plain = |group: &Group| group.keys.is_empty();
        self.groups.iter().all(is_plain)
            && match &self.groups[..] {
                [_] => true,
                [samples, _] => samples.holds_samples && self.counts(0),
                _ => false,
            }
    }

    pub fn write(self, draft: &mut Draft, is_scored: bool, has_checker: bool) -> Outcome {
        let is_flat = !is_scored && self.needs_no_groups();
        for group in &self.groups {
            let to = match &group.name {
                _ if group.holds_samples => "samples".to_owned(),
                _ if is_flat => "tests".to_owned(),
                name => format!("tests/{name}"),
            };
            for case in &group.cases {
                let stem = case
                    .input
                    .strip_prefix(&group.folder)
                    .unwrap_or(&case.input)
                    .with_extension("");
                for extension in ["in", "ans"] {
                    let name = format!("{to}/{}.{extension}", text::slashed(&stem));
                    let from = if extension == "in" { case.input.clone() } else { case.answer() };
                    draft.copy(&from, &name)?;
                }
            }
        }
        if has_checker && !is_scored {
            draft.set("checker_scores", CheckerScores::Ignore.name());
        }
        if !is_flat {
            let tables =
                self.groups.iter().map(|group| self.table(group, has_checker && is_scored));
            draft.set("groups", tables.collect::<Vec<_>>());
        }
        Ok(())
    }

    fn table(&self, group: &Group, has_scores: bool) -> Table {
        let mut entry =
            table([("name", group.name.as_str().into()), ("points", group.points.into())]);
        let requires: Vec<&str> =
            group.requires.iter().map(|&index| self.groups[index].name.as_str()).collect();
        let optional: [(bool, &str, Value); 4] = [
            (group.holds_samples, "samples", true.into()),
            (group.per_test, "scoring", "per-test".into()),
            (has_scores, "checker_scores", group.scores.name().into()),
            (!requires.is_empty(), "requires", requires.into()),
        ];
        for (is_set, key, value) in optional {
            if is_set {
                entry.insert(key.to_owned(), value);
            }
        }
        entry.extend(group.keys.clone());
        entry
    }
}
