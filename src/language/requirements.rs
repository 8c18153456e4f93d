//! Checks that what a course needs is installed. Nothing is ever installed or downloaded here.

use std::path::Path;
use std::sync::Arc;

use super::{BuildError, Language, Requirements, Source, Toolbox};
use crate::error::JudgeError;
use crate::store::Key;
use crate::syntax::Grammar;
use crate::text;

/// Prints the version of the package that it is given. One that the system installed may have none.
const PACKAGE_VERSION: &str = "\
import importlib.metadata, importlib.util, sys
try:
    print(importlib.metadata.version(sys.argv[1]))
except importlib.metadata.PackageNotFoundError:
    sys.exit(importlib.util.find_spec(sys.argv[1]) is None)";

/// One thing that must be installed.
#[derive(Clone, Copy, serde::Serialize)]
pub enum Requirement<'a> {
    Package(&'a str),
    Library(&'a str),
    Header(&'a str),
}

impl std::fmt::Display for Requirement<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Requirement::Package(name) => write!(out, "the Python package `{name}`"),
            Requirement::Library(name) => write!(out, "the C library `{name}`"),
            Requirement::Header(name) => write!(out, "the header `{name}`"),
        }
    }
}

impl Requirements {
    /// Those that a program in this language can use.
    pub fn of(&self, language: &Language) -> Requirements {
        if language.is_c_family() {
            return Requirements { packages: Vec::new(), ..self.clone() };
        }
        let mut own = Requirements::default();
        if language.grammar() == Some(Grammar::Python) {
            own.packages = self.packages.clone();
        }
        own
    }

    pub fn iter(&self) -> impl Iterator<Item = Requirement<'_>> {
        let packages = self.packages.iter().map(|name| Requirement::Package(name));
        let headers = self.headers.iter().map(|name| Requirement::Header(name));
        packages.chain(headers).chain(self.libraries.iter().map(|name| Requirement::Library(name)))
    }
}

impl Toolbox {
    /// Covers all that building and running `source` needs of this machine. Fails if it lacks any.
    pub fn key_for(&self, source: &Source) -> Result<Key, JudgeError> {
        let (language, additions) = (&source.language, &source.additions);
        let mut key = self.key(language)?;
        for command in additions.build.iter().chain(&additions.run) {
            key = self.machine.tool(language, command)?.map_or(key, |tool| key.and(tool.identity));
        }
        for requirement in additions.requirements.iter() {
            let install = additions.requirements.install.as_deref();
            key = key.and(self.require(language, requirement, install)?);
        }
        Ok(key)
    }

    /// The key changes with what is installed. `install` is the author's command for a C library.
    pub fn require(
        &self,
        language: &Arc<Language>,
        requirement: Requirement,
        install: Option<&str>,
    ) -> Result<Key, JudgeError> {
        let key = self.key(language)?.and(&language.id).and_value(&(requirement, install));
        let find = || match requirement {
            Requirement::Package(package) => self.find_package(language, package, key),
            Requirement::Library(name) => self.find_files(language, "", &format!("-l{name}")),
            Requirement::Header(name) => {
                self.find_files(language, &format!("#include <{name}>\n"), "-H")
            }
        };
        self.installed.get(key, || {
            if let Some(found) = find()? {
                return Ok(found);
            }
            self.prove(language)?;
            let how = match (requirement, install) {
                (Requirement::Package(package), _) => self.pip_install(language, package)?,
                (_, Some(command)) => format!("`{}`", text::escape(command)),
                (Requirement::Library(name), _) => {
                    format!("your system's package, as in `apt-get install lib{name}-dev`")
                }
                (Requirement::Header(name), _) => {
                    format!("the package that `apt-file search {name}` names")
                }
            };
            Err(JudgeError::NotInstalled { what: requirement.to_string(), how })
        })
    }

    /// In backticks.
    pub fn pip_install(&self, language: &Language, package: &str) -> Result<String, JudgeError> {
        let python = self.machine.tools(language)?.pop().map(|tool| tool.path).unwrap_or_default();
        let words = [&python, "-m", "pip", "install", package];
        Ok(format!("`{}`", text::escape(shlex::try_join(words).unwrap_or_default())))
    }

    /// `key` covers Python's packages already, so the answer is kept under it.
    fn find_package(
        &self,
        language: &Arc<Language>,
        package: &str,
        key: Key,
    ) -> Result<Option<Key>, JudgeError> {
        if self.store.get(key).is_some() {
            return Ok(Some(key));
        }
        let (name, wanted) = package.split_once("==").unwrap_or((package, ""));
        let command = [&language.run[0], "-B", "-c", PACKAGE_VERSION, name].map(str::to_owned);
        let observation = self.run_tool(&trial(language, "")?, &command, None)?;
        let version = String::from_utf8_lossy(&observation.stdout);
        // `2.1` means 2.1.0 and 2.1.3, but not 2.10.
        let is_wanted =
            wanted.is_empty() || format!("{}.", version.trim()).starts_with(&format!("{wanted}."));
        if !observation.succeeded() || !is_wanted {
            return Ok(None);
        }
        self.store.put(key, &[]);
        Ok(Some(key))
    }

    /// Builds an empty program, and has the compiler and the linker list the files that they read.
    fn find_files(
        &self,
        language: &Arc<Language>,
        include: &str,
        flag: &str,
    ) -> Result<Option<Key>, JudgeError> {
        let command = [&language.build[..], &[flag.to_owned(), "-Wl,-t".to_owned()]].concat();
        let observation = self.run_tool(&trial(language, include)?, &command, None)?;
        if !observation.succeeded() {
            return Ok(None);
        }
        let listed = [&observation.stdout[..], &observation.stderr].join(&b'\n');
        let listed = String::from_utf8_lossy(&listed);
        let paths = listed.lines().map(|line| Path::new(line.trim_start_matches(['.', ' '])));
        // The others were the build's own, and are gone.
        let lasting = paths.filter(|path| path.is_absolute() && path.is_file());
        Ok(Some(lasting.fold(Key::of("installed"), Key::and_stamp)))
    }
}

fn trial(language: &Arc<Language>, first_line: &str) -> Result<Source, JudgeError> {
    let text = format!("{first_line}{}", language.probe.as_deref().unwrap_or("pass"));
    Source::from_text(Arc::clone(language), &text).map_err(BuildError::into_judge_error)
}
