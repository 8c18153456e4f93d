//! Imports point one way: between modules in the order that ARCHITECTURE.md gives, and between
//! files in no circle.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::{files_under, repository};

#[test]
fn each_module_uses_only_earlier_ones() {
    let page = std::fs::read_to_string(repository("ARCHITECTURE.md")).unwrap();
    let order: Vec<&str> =
        page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    let (import, word) =
        (Regex::new(r"\bcrate::(\w+|\{[^}]*\})").unwrap(), Regex::new(r"\w+").unwrap());
    let source = repository("src");
    for entry in WalkDir::new(&source)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "rs"))
    {
        let top = entry
            .path()
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        if ["lib", "main", "fuzz"].contains(&top) {
            continue;
        }
        let rank = order
            .iter()
            .position(|module| *module == top)
            .unwrap_or_else(|| panic!("ARCHITECTURE.md does not list `{top}`"));
        let code = std::fs::read_to_string(entry.path()).unwrap();
        for used in import.find_iter(&code).flat_map(|path| word.find_iter(path.as_str())) {
            assert!(
                !order[rank + 1..].contains(&used.as_str()),
                "{} uses `{}`",
                entry.path().display(),
                used.as_str()
            );
        }
    }
}

/// A module's path from the crate's root.
type Module = Vec<String>;

/// Each file's code, without its unit tests.
fn modules() -> BTreeMap<Module, String> {
    let mut modules = BTreeMap::new();
    for (name, code) in files_under(&repository("src")) {
        let Some(name) = name.strip_suffix(".rs") else { continue };
        let path = name.split('/').filter(|part| !["mod", "lib"].contains(part));
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        modules.insert(path.map(str::to_owned).collect(), code.to_owned());
    }
    modules
}

/// The paths that a `use` names, as in `a::{b, c::{d, e}}`.
fn paths_in(tree: &str) -> Vec<Vec<String>> {
    let (mut paths, mut path, mut open) = (Vec::new(), Vec::new(), vec![0]);
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"as \w+|\w+|[{},]").unwrap());
    for token in TOKEN.find_iter(&format!("{tree},")) {
        match token.as_str() {
            "{" => open.push(path.len()),
            end @ ("," | "}") => {
                paths.push(path.clone());
                if end == "}" {
                    open.pop();
                }
                path.truncate(*open.last().unwrap());
            }
            alias if alias.starts_with("as ") => {}
            name => path.push(name.to_owned()),
        }
    }
    paths.retain(|path| !path.is_empty());
    paths
}

struct Imports {
    /// The paths that each file uses, and those that it only passes on.
    used: BTreeMap<Module, Vec<Vec<String>>>,
    exported: BTreeMap<Module, Vec<Vec<String>>>,
}

impl Imports {
    fn of(modules: &BTreeMap<Module, String>) -> Self {
        let statement =
            Regex::new(r"(?m)^\s*(pub\S* )?use ([^;]+);|\b((?:crate|super)(?:::\w+)+)").unwrap();
        let mut imports = Self { used: BTreeMap::new(), exported: BTreeMap::new() };
        for (module, code) in modules {
            let used = imports.used.entry(module.clone()).or_default();
            let exported = imports.exported.entry(module.clone()).or_default();
            for found in statement.captures_iter(code) {
                let paths = paths_in(found.get(2).or(found.get(3)).unwrap().as_str());
                if found.get(1).is_some() { exported.extend(paths) } else { used.extend(paths) }
            }
        }
        imports
    }

    /// The file that defines what `path` means in `module`.
    fn resolve(&self, module: &Module, path: &[String]) -> Module {
        let mut at = module.clone();
        for name in path {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            if name == "crate" {
                at.clear();
            } else if name == "super" {
                at.pop();
            } else if self.used.contains_key(&child) {
                at = child;
            } else {
                // What a file passes on from its own children is followed there.
                let is_child = |first: &String| {
                    self.used.contains_key(&[&at[..], std::slice::from_ref(first)].concat())
                };
                let mut exports = self.exported[&at].iter().filter(|export| is_child(&export[0]));
                return match exports.find(|export| export.last() == Some(name)) {
                    Some(export) => self.resolve(&at, export),
                    None => at,
                };
            }
        }
        at
    }
}

/// The files that lie on a circle. What a folder's `mod.rs` defines is shared by all in it.
fn circling(modules: &BTreeMap<Module, String>) -> Vec<String> {
    let imports = Imports::of(modules);
    let mut edges: BTreeMap<&Module, BTreeSet<Module>> = BTreeMap::new();
    for (module, paths) in &imports.used {
        let targets = paths.iter().map(|path| imports.resolve(module, path));
        edges.insert(module, targets.filter(|target| !module.starts_with(target)).collect());
    }
    let reaches_itself = |module: &&Module| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![*module]);
        while let Some(next) = waiting.pop() {
            waiting.extend(edges[next].iter().filter(|target| seen.insert(*target)));
        }
        seen.contains(*module)
    };
    modules.keys().filter(reaches_itself).map(|module| module.join("::")).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut modules = modules();
    assert_eq!(circling(&modules), [""; 0]);

    let verdict = modules.get_mut(&["judge", "verdict"].map(str::to_owned)[..]).unwrap();
    verdict.push_str("use super::{Mark, TestResult};");
    assert!(circling(&modules).contains(&"judge::attempt".to_owned()));
}
