//! Lists a problem's tests in their fixed order, and makes the input of each.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use crate::input::{self, Recipe};
use crate::language::{Allowance, Flavour, Runner, Toolbox, Trouble, Unbuilt};
use crate::problem::{self, Problem};
use crate::sandbox::Blob;
use crate::store::Key;
use crate::text::{self, MIB};

const GENERATOR_ALLOWANCE: Allowance =
    Allowance { time: Duration::from_secs(30), memory: 2048 * MIB, output: input::MAX_BYTES };

pub struct Planned {
    /// Unique, even once `/` is written as `-` and letter case is lost.
    pub name: String,
    pub group: usize,
    pub origin: Origin,
}

pub enum Origin {
    /// An index into the problem's fixed tests.
    Fixed(usize),
    Declared(Box<Recipe>),
    /// Which generator, and its arguments.
    Generator(usize, Vec<String>),
    /// An input of the student's own.
    Given(Vec<u8>),
}

/// Samples, fixed tests, and then each group's generated tests, smallest first.
pub fn plan(problem: &Problem, seed: u64) -> Vec<Planned> {
    let fixed = problem.fixed.iter().enumerate();
    let mut tests: Vec<Planned> = fixed
        .map(|(index, test)| Planned {
            name: test.name.clone(),
            group: test.group,
            origin: Origin::Fixed(index),
        })
        .collect();
    for (group, declared) in problem.groups.iter().enumerate() {
        let prefix = declared.name.as_deref().unwrap_or("generated");
        let recipes =
            problem.source_of_inputs(group).map_or(Vec::new(), |format| input::plan(format, seed));
        tests.extend(recipes.into_iter().map(|recipe| Planned {
            name: format!("{prefix}/{}", recipe.name),
            group,
            origin: Origin::Declared(Box::new(recipe)),
        }));
        for (index, generator) in
            problem.generators.iter().enumerate().filter(|(_, generator)| generator.group == group)
        {
            for (run, words) in generator.runs.iter().enumerate() {
                let own_seed = Key::of(format!("{seed}/{index}/{run}")).as_ref()[..4]
                    .iter()
                    .fold(0, |word, &byte| word << 8 | u32::from(byte))
                    >> 1;
                let words = words
                    .iter()
                    .map(|word| word.replace("{seed}", &own_seed.to_string()))
                    .collect();
                tests.push(Planned {
                    name: format!("{prefix}/{}-{:02}", generator.name, run + 1),
                    group,
                    origin: Origin::Generator(index, words),
                });
            }
        }
    }
    let mut taken = HashSet::new();
    for test in &mut tests {
        while !taken.insert(test.file_stem().to_lowercase()) {
            test.name.push('+');
        }
    }
    tests
}

impl Planned {
    pub fn file_stem(&self) -> String {
        self.name.replace(['/', '\\'], "-")
    }

    pub(super) fn is_large(&self, problem: &Problem) -> bool {
        match &self.origin {
            Origin::Fixed(index) => {
                problem.fixed[*index].input.metadata().is_ok_and(|file| file.len() > 64 << 10)
            }
            Origin::Declared(recipe) => recipe.is_full_size(),
            Origin::Generator(..) | Origin::Given(_) => true,
        }
    }

    /// `None` if the rules leave no room for a test of this kind.
    pub(super) fn input(
        &self,
        problem: &Problem,
        seed: u64,
        toolbox: &Toolbox,
    ) -> Result<Option<Vec<u8>>, Trouble> {
        let format = problem.groups[self.group].input.as_ref();
        match &self.origin {
            Origin::Given(input) => Ok(Some(input.clone())),
            Origin::Declared(recipe) => {
                Ok(format.and_then(|format| format.generate(recipe, seed)).map(String::into_bytes))
            }
            Origin::Fixed(index) => {
                let test = &problem.fixed[*index];
                problem::read_input(&test.input, problem.format_of(test))
                    .map(Some)
                    .map_err(|bad| Trouble(bad.to_string()))
            }
            Origin::Generator(index, arguments) => {
                let input = generate(&problem.generators[*index], arguments, toolbox)
                    .map_err(|trouble| trouble.during("the generator failed"))?;
                problem::check_input(Path::new("the generator's output"), input, format)
                    .map(Some)
                    .map_err(|bad| Trouble(bad.to_string()))
            }
        }
    }
}

fn generate(
    generator: &problem::Generator,
    arguments: &[String],
    toolbox: &Toolbox,
) -> Result<Vec<u8>, Trouble> {
    let program =
        toolbox.build(&generator.source, Flavour::Normal).map_err(Unbuilt::into_trouble)?;
    let key = program.key.and(format!("generate {arguments:?}"));
    if let Some(input) = toolbox.store.get(key) {
        return Ok(input);
    }
    let outcome = Runner::new(program).run_with_arguments(
        toolbox,
        GENERATOR_ALLOWANCE,
        &Blob::new(&[])?,
        arguments,
    )?;
    if !outcome.succeeded() {
        return Err(Trouble(GENERATOR_ALLOWANCE.describe(&outcome, &generator.source.language)));
    }
    let input = text::tidy_data(outcome.stdout);
    toolbox.store.put(key, &input);
    Ok(input)
}
