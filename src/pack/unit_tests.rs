//! Unit tests for students: their files less the hidden tests, and the list of those that are left.

use std::path::PathBuf;

use toml::{Table, Value};

use super::{PackError, Packer, definition};
use crate::problem::TestSet;
use crate::suite::{PlannedSet, Suite};
use crate::unit_tests::{Framework, Listed, Listing, Runner};

#[derive(Default)]
pub struct PackedTests {
    pub count: usize,
    pub hidden_points: f64,
    /// The files that go along as they are.
    pub files: Vec<PathBuf>,
}

/// Rewrites `unit_tests` in `definition`.
pub fn for_students(
    packer: &mut Packer,
    suite: &Suite,
    definition: &mut Table,
) -> Result<PackedTests, PackError> {
    let (problem, mut packed, mut kept) = (&suite.problem, PackedTests::default(), Vec::new());
    let stated = definition.remove("unit_tests").map_or(Vec::new(), definition::items);
    for ((set, planned), stated) in
        problem.unit_tests.sets.iter().zip(suite.unit_tests()?).zip(stated)
    {
        let (listing, text) = (shown(planned), without_hidden(set, &planned.listing));
        let worth: f64 = planned.points.iter().sum();
        let (Some(text), false) = (text, listing.tests.is_empty()) else {
            packed.hidden_points += worth;
            continue;
        };
        let points: f64 = listing.tests.iter().filter_map(|test| test.weight).sum();
        packed.hidden_points += worth - points;
        packed.count += listing.tests.len();

        let mut table = match stated {
            Value::Table(table) => table,
            file => Table::from_iter([("file".to_owned(), file)]),
        };
        let list = format!("unit-tests/{}.json", kept.len() + 1);
        let place = |name: &str| format!("problems/{}/{name}", problem.id);
        packer.add(&place(&list), &serde_json::to_vec(&listing).expect("it is only text"))?;
        table.extend([("listed".to_owned(), list.into()), ("points".to_owned(), points.into())]);
        let mut others = &set.paths[..];
        match &set.runner {
            Runner::File(file) if file.framework == Framework::Doctest => {
                // Under its own name, it would pass for a starter file or the reference.
                let name = format!("unit-tests/{}", file.name);
                packer.add(&place(&name), text.as_bytes())?;
                table.insert("file".to_owned(), name.into());
            }
            // Its tests were taken out of a starter file.
            Runner::File(file) if others.first().is_none_or(|(_, name)| *name != file.name) => {
                packer.add(&place(&file.name), text.as_bytes())?;
                table.insert("file".to_owned(), file.name.clone().into());
            }
            Runner::File(_) => {
                packer.add(&packer.name_of(&others[0].0)?, text.as_bytes())?;
                others = &others[1..];
            }
            Runner::Command(_) => {}
        }
        packed.files.extend(others.iter().map(|(path, _)| path.clone()));
        kept.push(Value::Table(table));
    }
    if !kept.is_empty() {
        definition.insert("unit_tests".to_owned(), kept.into());
    }
    packed.hidden_points = crate::judge::rounded(packed.hidden_points);
    Ok(packed)
}

/// Each test's weight becomes its points.
fn shown(planned: &PlannedSet) -> Listing {
    let tests = planned.listing.tests.iter().zip(&planned.points).filter(|(test, _)| !test.hidden);
    let tests = tests.map(|(test, &points)| Listed { weight: Some(points), ..test.clone() });
    Listing { module: planned.listing.module.clone(), tests: tests.collect() }
}

/// The text of the set's file. `None` if a hidden test cannot be cut out of it.
fn without_hidden(set: &TestSet, listing: &Listing) -> Option<String> {
    let Runner::File(file) = &set.runner else { return Some(String::new()) };
    // A doctest's examples are in the list, and its file may be a solution.
    if file.framework == Framework::Doctest {
        return Some(format!(
            "# The examples of {} are in the list beside this file.\n'''\n>>> pass\n'''\n",
            set.name
        ));
    }
    let mut spans = Vec::new();
    for test in listing.tests.iter().filter(|test| test.hidden) {
        let id = test.id.replace("::", ".").replace('#', ".");
        let mut methods = set.methods.iter();
        let method = methods.find(|own| {
            id.split('[').next()
                == Some(format!("{}.{}", own.class, own.name).trim_start_matches('.'))
        })?;
        spans.push(method.span.clone());
    }
    spans.sort_by_key(|span| std::cmp::Reverse(span.start));
    spans.dedup();
    let mut text = set.source()?.to_owned();
    for span in spans {
        text.replace_range(span, if file.framework.is_java() { "" } else { "pass" });
    }
    Some(text)
}
