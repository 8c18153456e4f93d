//! Imports point one way, in the order that ARCHITECTURE.md gives.

use regex::Regex;
use walkdir::WalkDir;

use crate::support::repository;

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
