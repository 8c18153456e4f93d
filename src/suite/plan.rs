//! Lists a problem's tests in their fixed order.

use std::collections::HashSet;

use crate::calls;
use crate::input::{self, Recipe};
use crate::problem::{Calls, NamedCase, Problem};
use crate::sandbox::Blob;
use crate::store::Key;

pub struct Planned {
    /// Unique, even once `/` is written as `-` and letter case is lost.
    pub name: String,
    pub group: usize,
    pub origin: Origin,
    pub is_sample: bool,
    /// For a hidden test, whose own name may tell what it holds.
    pub alias: Option<String>,
    /// Covers its content and its group's arguments, and is known without making it.
    pub key: Key,
}

pub enum Origin {
    /// An index into the problem's fixed tests.
    Fixed(usize),
    /// An index into the problem's named cases.
    Named(usize),
    Declared(Box<Recipe>),
    /// Which generator, and its arguments.
    Generator(usize, Vec<String>),
    /// An index into the author's own calls, or into those of a pack.
    StatedCalls(usize),
    SavedCalls(usize),
    GeneratedCalls(calls::Recipe),
    /// An input of the student's own.
    Given(Blob),
}

/// Named cases, samples, fixed tests, and then each group's generated tests, smallest first. Hidden tests come
/// after all of those, so that a failure is one that can be shown whenever there is one.
pub fn plan(problem: &Problem, seed: u64) -> Vec<Planned> {
    let mut tests = Vec::new();
    for (index, case) in problem.cases.iter().enumerate() {
        tests.push(Planned::new(
            problem,
            case.name.clone(),
            case.group,
            Origin::Named(index),
            case.key(),
        ));
    }
    for (index, test) in problem.fixed.iter().enumerate() {
        let planned =
            Planned::new(problem, test.name.clone(), test.group, Origin::Fixed(index), test.key());
        tests.push(Planned { is_sample: test.is_sample, ..planned });
    }
    for (group, declared) in problem.groups.iter().enumerate() {
        let prefix = declared.name.as_deref().unwrap_or("generated");
        let format_key = Key::of("input").and_value(&declared.input);
        for recipe in
            problem.source_of_inputs(group).map_or(Vec::new(), |format| input::plan(format, seed))
        {
            let (name, key) =
                (format!("{prefix}/{}", recipe.name), format_key.and_value(&(seed, &recipe)));
            tests.push(Planned::new(problem, name, group, Origin::Declared(Box::new(recipe)), key));
        }
        for (index, generator) in
            problem.generators.iter().enumerate().filter(|(_, generator)| generator.group == group)
        {
            let generator_key = format_key.and(generator.source.key());
            for (run, words) in generator.runs.iter().enumerate() {
                let own_seed = Key::of(format!("{seed}/{index}/{run}")).as_ref()[..4]
                    .iter()
                    .fold(0, |word, &byte| word << 8 | u32::from(byte))
                    >> 1;
                let words: Vec<String> = words
                    .iter()
                    .map(|word| word.replace("{seed}", &own_seed.to_string()))
                    .collect();
                let (name, key) = (
                    format!("{prefix}/{}-{:02}", generator.name, run + 1),
                    generator_key.and_value(&words),
                );
                tests.push(Planned::new(
                    problem,
                    name,
                    group,
                    Origin::Generator(index, words),
                    key,
                ));
            }
        }
    }
    tests.extend(problem.calls.iter().flat_map(|calls| of_calls(problem, calls, seed)));
    let (mut taken, mut hidden) = (HashSet::new(), vec![0; problem.groups.len()]);
    let mut hidden_cases = 0;
    for test in &mut tests {
        while !taken.insert(test.file_stem().to_lowercase()) {
            test.name.push('+');
        }
        let group = &problem.groups[test.group];
        if let Some(case) = test.named_case(problem) {
            if case.hidden || (group.hidden && case.points.is_none()) {
                hidden_cases += 1;
                test.alias = Some(format!("hidden case {hidden_cases}"));
            }
        } else if group.hidden
            && !test.is_sample
            && let Some(name) = group.name.as_ref()
        {
            hidden[test.group] += 1;
            test.alias = Some(format!("{name}/hidden-{:02}", hidden[test.group]));
        }
    }
    tests.sort_by_key(|test| test.alias.is_some());
    tests
}

/// For each function or class, the author's own calls and then the generated ones.
fn of_calls(problem: &Problem, calls: &Calls, seed: u64) -> Vec<Planned> {
    let mut tests = Vec::new();
    for unit in &calls.interface.units {
        let mut add = |name: &str, origin, key: Key| {
            tests.push(Planned::new(
                problem,
                format!("{}/{name}", unit.name),
                unit.index,
                origin,
                key.and(&unit.name),
            ))
        };
        let stated = calls
            .stated
            .iter()
            .enumerate()
            .filter(|(_, (own, _))| own.script.unit.index == unit.index);
        for (number, (index, (own, _))) in (1..).zip(stated) {
            add(
                &format!("call-{number}"),
                Origin::StatedCalls(index),
                Key::of("stated").and_value(&(&own.script.calls, &own.results)),
            );
        }
        if let Some(saved) = &calls.saved {
            for (index, (name, _)) in saved
                .tests
                .iter()
                .enumerate()
                .filter(|(_, (_, own))| own.script.unit.index == unit.index)
            {
                add(name, Origin::SavedCalls(index), saved.key.and_value(&index));
            }
        }
        for recipe in calls::plan(unit) {
            add(
                &recipe.name,
                Origin::GeneratedCalls(recipe.clone()),
                Key::of("generated").and_value(&(seed, &recipe)),
            );
        }
    }
    tests
}

impl Planned {
    pub(super) fn new(
        problem: &Problem,
        name: String,
        group: usize,
        origin: Origin,
        content: Key,
    ) -> Self {
        let own = &problem.groups[group];
        let key =
            content.and_value(&(&own.checker_arguments, &own.validator_arguments, own.hidden));
        Self { name, group, origin, is_sample: false, alias: None, key }
    }

    pub fn named_case<'a>(&self, problem: &'a Problem) -> Option<&'a NamedCase> {
        match self.origin {
            Origin::Named(index) => Some(&problem.cases[index]),
            _ => None,
        }
    }

    pub fn is_named(&self) -> bool {
        matches!(self.origin, Origin::Named(_))
    }

    pub fn file_stem(&self) -> String {
        self.name.replace(['/', '\\'], "-")
    }

    pub fn is_large(&self, problem: &Problem) -> bool {
        match &self.origin {
            Origin::Fixed(index) => {
                problem.fixed[*index].input.metadata().is_ok_and(|file| file.len() > 64 << 10)
            }
            Origin::Named(_) | Origin::StatedCalls(_) | Origin::SavedCalls(_) => false,
            Origin::GeneratedCalls(recipe) => recipe.is_large(),
            Origin::Declared(recipe) => recipe.is_full_size(),
            Origin::Generator(..) | Origin::Given(_) => true,
        }
    }
}
