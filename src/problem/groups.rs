//! Reads `[[groups]]`.

use super::{CheckerScores, Group, Referee};
use crate::document::{Mistake, Table};
use crate::input::{self, Format};
use crate::text;

pub const MAX_GROUPS: usize = 100;

/// Each named group, with its index.
pub fn names(groups: &[Group]) -> Vec<(&str, usize)> {
    groups
        .iter()
        .enumerate()
        .filter_map(|(index, group)| Some((group.name.as_deref()?, index)))
        .collect()
}

fn is_per_test(table: &Table) -> Option<bool> {
    table.get("scoring")?.one_of(&[("all-or-nothing", false), ("per-test", true)])
}

fn checker_scores(table: &Table) -> Option<CheckerScores> {
    table.get("checker_scores")?.one_of(&CheckerScores::NAMES)
}

/// The same words for every validator, or a table of each one's own.
fn validator_arguments(group: &Table, validators: &[Referee]) -> Vec<Vec<String>> {
    let mut all = vec![Vec::new(); validators.len()];
    let Some(entry) = group.get("validator_args") else { return all };
    if !entry.is_table() {
        all.fill(entry.command().unwrap_or_default());
        return all;
    }
    let names: Vec<&str> = validators.iter().map(|validator| validator.name.as_str()).collect();
    for own in entry.table().iter().flat_map(Table::entries) {
        match names.iter().position(|name| *name == own.key) {
            Some(index) => all[index] = own.command().unwrap_or_default(),
            None => {
                let message = format!("there is no validator `{}`", own.key);
                own.document.report(Mistake::new(own.key_span, message).suggest(own.key, &names));
            }
        }
    }
    all
}

pub fn read(root: &Table, input: Option<&Format>, validators: &[Referee]) -> Vec<Group> {
    let per_test = is_per_test(root).unwrap_or(false);
    let scores = checker_scores(root).unwrap_or_default();
    let mut groups: Vec<Group> = Vec::new();
    for table in root.tables("groups") {
        let name = table.require("name", "\"small\"").and_then(|entry| match entry.string()? {
            name if name.is_empty()
                || !name
                    .chars()
                    .all(|letter| letter.is_alphanumeric() || "_-".contains(letter)) =>
            {
                entry.expected("letters, digits, `_` and `-`")
            }
            name if groups.iter().any(|group| group.name.as_deref() == Some(name)) => {
                entry.fail("another group has this name")
            }
            _ if groups.len() == MAX_GROUPS => {
                entry.fail(format!("a problem may have at most {MAX_GROUPS} groups"))
            }
            name => Some(name.to_owned()),
        });
        let points = table.require("points", "50").and_then(|entry| entry.number(0.0..=1e6));
        let hint = table
            .get("hint")
            .and_then(|entry| entry.string())
            .map(|hint| text::escape_lines(hint.trim()));
        let input = match (table.get("limits"), input) {
            (Some(limits), Some(input)) => {
                limits.table().and_then(|limits| input::narrow(input, &limits))
            }
            (Some(limits), None) if !root.has("input") => {
                limits.fail("`limits` needs an [input] section")
            }
            _ => input.cloned(),
        };
        let required = table.get("requires").map_or(Vec::new(), |entry| entry.items());
        let checker_arguments = table.get("checker_args").and_then(|entry| entry.command());
        let group = Group {
            name,
            points: points.unwrap_or(0.0),
            hint,
            input,
            per_test: is_per_test(&table).unwrap_or(per_test),
            checker_scores: checker_scores(&table).unwrap_or(scores),
            hidden: table.flag("hidden", false),
            holds_samples: table.flag("samples", false),
            requires: required.iter().filter_map(|item| item.one_of(&names(&groups))).collect(),
            checker_arguments: checker_arguments.unwrap_or_default(),
            validator_arguments: validator_arguments(&table, validators),
        };
        if group.holds_samples && groups.iter().any(|other| other.holds_samples) {
            table.fail::<()>("an earlier group holds the samples");
        }
        groups.extend(group.name.is_some().then_some(group));
    }
    if groups.is_empty() {
        groups.push(Group {
            points: 100.0,
            input: input.cloned(),
            per_test,
            checker_scores: scores,
            ..Group::default()
        });
    }
    groups
}
