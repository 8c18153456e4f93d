//! Reads `problem.toml`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Broken, Generator, Group, Problem, fixed};
use crate::compare::{Comparison, Tolerance, Unit};
use crate::document::{self, BadFile, Draft, Entry, Mistake, Table};
use crate::input::{self, Format};
use crate::language::{Languages, Source};
use crate::store::Key;
use crate::text::{self, MIB};

const MAX_GROUPS: usize = 50;
const MAX_GENERATED: usize = 1000;

pub fn definition_in(folder: &Path) -> Option<PathBuf> {
    text::find_file(folder, "problem.toml")
}

fn definition_path(folder: &Path) -> PathBuf {
    definition_in(folder).unwrap_or_else(|| folder.join("problem.toml"))
}

pub fn definition(
    id: &str,
    folder: &Path,
    draft: Draft,
    languages: &Languages,
) -> Result<Problem, BadFile> {
    document::read_file(&definition_path(folder), draft, |root| {
        Loader { folder, languages }.problem(id, root)
    })
}

pub fn problem(
    id: &str,
    folder: &Path,
    draft: Draft,
    languages: &Languages,
) -> Result<Problem, Broken> {
    let path = definition_path(folder);
    let mut problem = definition(id, folder, draft, languages).map_err(|bad| vec![bad])?;
    fixed::add_tests(&mut problem, folder)?;
    if problem.fixed.is_empty() && problem.generators.is_empty() && !problem.generates {
        return Err(vec![BadFile::whole(
            &path,
            "the problem has no tests: add `tests/NAME.in`, or an [input] section",
        )]);
    }
    let has_tests = |group| {
        problem.generates
            || problem.fixed.iter().any(|test| test.group == group)
            || problem.generators.iter().any(|generator| generator.group == group)
    };
    if let Some(name) = (0..problem.groups.len())
        .find(|&group| !has_tests(group))
        .and_then(|group| problem.groups[group].name.as_ref())
    {
        return Err(vec![BadFile::whole(
            &path,
            format!("the group `{name}` has no tests: add `tests/{name}/NAME.in`"),
        )]);
    }
    Ok(problem)
}

struct Loader<'a> {
    folder: &'a Path,
    languages: &'a Languages,
}

impl Loader<'_> {
    /// Reads every key before it gives up on any, so that all mistakes are reported at once.
    fn problem(&self, id: &str, root: &Table) -> Option<Problem> {
        let title = root.require("title", "\"Sum\"").and_then(|entry| entry.string());
        let time_limit = root
            .require("time_limit", "\"1s\"")
            .and_then(|entry| entry.duration(Duration::from_millis(10)..=Duration::from_secs(600)));
        let memory_limit = root
            .require("memory_limit", "\"256 MiB\"")
            .and_then(|entry| entry.size(4 * MIB..=65536 * MIB));
        let output_limit = root.get("output_limit").and_then(|entry| entry.size(1024..=1024 * MIB));
        let reference =
            root.require("reference", "\"reference.c\"").and_then(|entry| self.program(&entry));
        if let Some(entry) = root.get("brute_force") {
            self.program(&entry);
        }
        let comparison = comparison(root);

        let section = root.get("input").and_then(|entry| entry.table());
        let generates = section.as_ref().is_some_and(|section| section.flag("generate", true));
        let input = section.and_then(|section| input::declare(&section));
        let groups = groups(root, input.as_ref());
        let generators = self.generators(root, &groups);

        let reference = reference?;
        let key = generators
            .iter()
            .fold(Key::of(root.document.source()).and(reference.key()), |key, generator| {
                key.and(generator.source.key())
            });
        let (id, title) = (id.to_owned(), text::escape(title?));
        Some(Problem {
            id,
            title,
            time_limit: time_limit?,
            memory_limit: memory_limit?,
            output_limit,
            reference,
            comparison,
            input,
            generates,
            groups,
            fixed: Vec::new(),
            generators,
            key,
        })
    }

    fn program(&self, entry: &Entry) -> Option<Source> {
        let name = entry.string()?.replace('\\', "/");
        let Some(path) = text::find_file(self.folder, &name) else {
            let files = self
                .folder
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .filter_map(|file| file.file_name().into_string().ok());
            let files: Vec<String> = files.collect();
            let mistake = Mistake::new(
                entry.span(),
                format!("there is no file `{name}` in the problem's folder"),
            );
            entry.document.report(match text::nearest(&name, files.iter().map(String::as_str)) {
                Some(nearest) => mistake.help(format!("did you mean `{nearest}`?")),
                None => mistake,
            });
            return None;
        };
        let Some(language) = self.languages.identify(&path) else {
            return entry
                .fail(format!("`{name}` is in no known language; leastcase.toml can add one"));
        };
        Source::load(language, &[path]).map_or_else(
            |unbuilt| entry.fail(format!("`{name}`: {}", unbuilt.into_trouble())),
            Some,
        )
    }

    fn generators(&self, root: &Table, groups: &[Group]) -> Vec<Generator> {
        let mut generators: Vec<Generator> = Vec::new();
        for table in tables(root, "generators") {
            let program = table.require("program", "\"generate.py\"");
            let source = program.as_ref().and_then(|entry| self.program(entry));
            let arguments = table.get("args").map_or(vec![vec!["{seed}".to_owned()]], |entry| {
                entry.items().iter().filter_map(Entry::words).collect()
            });
            let count = table
                .get("count")
                .and_then(|entry| entry.whole(1..=MAX_GENERATED as u32))
                .unwrap_or(1) as usize;
            let names: Vec<(&str, usize)> = groups
                .iter()
                .enumerate()
                .filter_map(|(index, group)| Some((group.name.as_deref()?, index)))
                .collect();
            let group = table
                .get("group")
                .and_then(|entry| entry.one_of(&names))
                .unwrap_or(groups.len().saturating_sub(1));
            if !(1..=MAX_GENERATED).contains(&(arguments.len() * count)) {
                table.fail::<()>(format!("a generator makes from 1 to {MAX_GENERATED} tests"));
            } else if let Some(source) = source {
                let stem = program.and_then(|entry| {
                    Some(Path::new(entry.as_str()?).file_stem()?.to_string_lossy().into_owned())
                });
                let runs = arguments
                    .into_iter()
                    .flat_map(|words| std::iter::repeat_n(words, count))
                    .collect();
                generators.push(Generator {
                    name: text::escape(stem.unwrap_or_default()),
                    source,
                    runs,
                    group,
                });
            }
        }
        generators
    }
}

fn tables<'a>(root: &Table<'a>, key: &'a str) -> Vec<Table<'a>> {
    root.get(key).iter().flat_map(Entry::items).filter_map(|item| item.table()).collect()
}

fn comparison(root: &Table) -> Comparison {
    let units = [("lines", Unit::Lines), ("tokens", Unit::Tokens), ("exact", Unit::Exact)];
    let unit = root.get("compare").and_then(|entry| entry.one_of(&units)).unwrap_or_default();
    let tolerance = root.get("tolerance").and_then(|entry| {
        let margin = |entry: Entry| entry.number(0.0..=1e9);
        if unit == Unit::Exact {
            entry.fail("`tolerance` cannot go with `compare = \"exact\"`")
        } else if entry.is_table() {
            let table = entry.table()?;
            let [absolute, relative] =
                ["absolute", "relative"].map(|key| table.get(key).and_then(margin).unwrap_or(0.0));
            Some(Tolerance { absolute, relative })
        } else {
            margin(entry).map(|both| Tolerance { absolute: both, relative: both })
        }
    });
    let any_order = root.flag("any_order", false);
    if any_order && (unit != Unit::Lines || tolerance.is_some()) {
        root.get("any_order").and_then(|entry| {
            entry.fail::<()>("`any_order` compares whole lines, with no tolerance")
        });
    }
    Comparison { unit, ignore_case: root.flag("ignore_case", false), any_order, tolerance }
}

fn groups(root: &Table, input: Option<&Format>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for table in tables(root, "groups") {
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
        groups.extend(name.map(|name| Group {
            name: Some(name),
            points: points.unwrap_or(0.0),
            hint,
            input,
        }));
    }
    if groups.is_empty() {
        groups.push(Group { name: None, points: 100.0, hint: None, input: input.cloned() });
    }
    groups
}
