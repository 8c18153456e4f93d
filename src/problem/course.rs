//! A course: its `problems/` folder, and the `leastcase.toml` beside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Problem, load};
use crate::document::{self, BadFile, Draft, Mistake, Table};
use crate::language::{BuildLimits, Languages};
use crate::text::{self, MIB};

/// Every reason why a problem cannot be used. There is at least one.
pub type Broken = Vec<BadFile>;

pub struct Course {
    pub problems_folder: PathBuf,
    pub languages: Languages,
    pub build_limits: BuildLimits,
    /// Each problem's id, and the other names that students' files may have for it.
    pub names: BTreeMap<String, Vec<String>>,
    pub warnings: Vec<String>,
}

impl Course {
    /// The nearest `problems/` folder in `start` or above it.
    pub fn above(start: &Path) -> Option<PathBuf> {
        start.ancestors().map(|folder| folder.join("problems")).find(|folder| folder.is_dir())
    }

    /// As [`Self::above`], from any path, and as short as the current folder lets it be.
    pub fn find(start: &Path) -> Option<PathBuf> {
        let (here, found) =
            (std::env::current_dir().ok()?, Self::above(&start.canonicalize().ok()?)?);
        Some(found.strip_prefix(here).map_or(found.clone(), Path::to_owned))
    }

    /// Lists the problems without loading them, so that a broken one stops only itself.
    pub fn open(problems_folder: &Path) -> Result<Course, BadFile> {
        Self::open_draft(problems_folder, None)
    }

    /// `settings` stands in for `leastcase.toml`.
    pub fn open_draft(problems_folder: &Path, settings: Draft) -> Result<Course, BadFile> {
        let mut course = Course {
            problems_folder: problems_folder.to_owned(),
            languages: Languages::builtin(),
            build_limits: BuildLimits::default(),
            names: BTreeMap::new(),
            warnings: Vec::new(),
        };
        let entries = problems_folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        for entry in entries.map_err(|error| BadFile::whole(problems_folder, error))? {
            let path = entry.path();
            if text::is_litter(&entry.file_name()) || !path.is_dir() {
                continue;
            }
            match entry.file_name().into_string() {
                Ok(id) if text::escape(&id) == id && load::definition_in(&path).is_some() => {
                    drop(course.names.insert(id, Vec::new()))
                }
                Ok(id) if text::escape(&id) == id => course.warnings.push(format!(
                    "{}: not a problem, since it has no problem.toml",
                    text::escape_path(&path)
                )),
                _ => course.warnings.push(format!(
                    "{}: not a problem, since its name is not plain text",
                    text::escape_path(&path)
                )),
            }
        }
        course.warnings.sort();
        if course.names.is_empty() {
            return Err(BadFile::whole(
                problems_folder,
                "no problems here: each is a folder that holds a problem.toml",
            ));
        }
        let root = if problems_folder.file_name().is_some() {
            problems_folder.with_file_name("")
        } else {
            problems_folder.join("..")
        };
        if let Some(path) = text::find_file(&root, "leastcase.toml") {
            document::read_file(&path, settings, |root| course.read_settings(root))?;
        }
        Ok(course)
    }

    fn read_settings(&mut self, root: &Table) -> Option<()> {
        let section = |key| root.get(key).and_then(|entry| entry.table());
        if let Some(languages) = section("languages") {
            self.languages.update(&languages);
        }
        if let Some(build) = section("build") {
            let limits = &mut self.build_limits;
            let time = build.get("time_limit").and_then(|entry| {
                entry.duration(Duration::from_secs(1)..=Duration::from_secs(3600))
            });
            let memory =
                build.get("memory_limit").and_then(|entry| entry.size(64 * MIB..=65536 * MIB));
            *limits = BuildLimits {
                time: time.unwrap_or(limits.time),
                memory: memory.unwrap_or(limits.memory),
            };
        }
        for entry in section("aliases").map_or(Vec::new(), |aliases| aliases.entries()) {
            if !self.names.contains_key(entry.key) {
                let ids: Vec<&str> = self.names.keys().map(String::as_str).collect();
                let mistake = Mistake::new(
                    entry.key_span.clone(),
                    format!("there is no problem `{}`", entry.key),
                );
                root.document.report(mistake.suggest(entry.key, &ids));
                continue;
            }
            for alias in entry.strings() {
                let is_taken = |(id, aliases): &(&String, &Vec<String>)| {
                    *id != entry.key
                        && aliases.iter().chain([*id]).any(|name| name.eq_ignore_ascii_case(&alias))
                };
                match self.names.iter().find(is_taken) {
                    Some((other, _)) => drop(
                        entry.fail::<()>(format!("`{alias}` already means the problem `{other}`")),
                    ),
                    None => self.names.entry(entry.key.to_owned()).or_default().push(alias),
                }
            }
        }
        Some(())
    }

    pub fn load(&self, id: &str) -> Result<Problem, Broken> {
        self.load_draft(id, None)
    }

    /// `definition` stands in for `problem.toml`.
    pub fn load_draft(&self, id: &str, definition: Draft) -> Result<Problem, Broken> {
        load::problem(id, &self.problems_folder.join(id), definition, &self.languages)
    }

    /// The problem without its fixed tests, so that one of those can be checked against it.
    pub fn load_definition(&self, id: &str) -> Result<Problem, BadFile> {
        load::definition(id, &self.problems_folder.join(id), None, &self.languages)
    }

    pub fn statement(&self, id: &str) -> Option<PathBuf> {
        text::find_file(&self.problems_folder.join(id), "statement.md")
    }
}
