//! The files that a course adds to every program in one language.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::text_file::{TextFile, read};
use super::{BuildError, Language};
use crate::sandbox::Files;
use crate::store::Key;
use crate::text::{MIB, name_of};

const MAX_BINARY_BYTES: u64 = 64 * MIB;

#[derive(Clone, Default)]
pub struct Supplied {
    pub paths: Vec<PathBuf>,
    pub(super) files: Vec<SuppliedFile>,
    /// Jars, built libraries and whatever else is not text.
    pub(super) binaries: Files,
    /// The program starts in the first of `files`.
    pub is_driver: bool,
    pub project: Option<ProjectFiles>,
    /// The modules, classes and functions that unit tests use.
    pub wanted: BTreeSet<String>,
}

#[derive(Clone)]
pub(super) struct SuppliedFile {
    pub name: String,
    pub text: TextFile,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
pub enum Role {
    /// It is a part of every program, in place of any copy that was handed back.
    Part,
    /// It is a part of those programs that use it.
    Library,
    /// It is a part of those programs that lack a file of its name.
    Editable,
}

/// A project's files keep the names that its build knows them by.
#[derive(Clone, serde::Serialize)]
pub struct ProjectFiles {
    /// Those that must be handed in. There is at least one.
    pub student: Vec<String>,
    /// The file that the program starts in, where the author names it.
    pub start: Option<String>,
    pub has_own_build: bool,
}

impl Supplied {
    /// Of two files with one name, the first stays.
    pub fn add(
        &mut self,
        language: &Language,
        path: &Path,
        name: String,
        role: Role,
    ) -> Result<(), BuildError> {
        if self.files.iter().any(|file| file.name == name) || self.binaries.get(&name).is_some() {
            return Ok(());
        }
        self.paths.push(path.to_owned());
        if !language.takes(path) {
            let bytes = read(path, MAX_BINARY_BYTES)?;
            if bytes.contains(&0) {
                self.binaries.insert(name, bytes);
                return Ok(());
            }
        }
        self.files.push(SuppliedFile { name, text: TextFile::read(path)?, role });
        Ok(())
    }

    pub fn key(&self) -> Key {
        let start = Key::of(self.binaries.to_bytes()).and_value(&(
            self.is_driver,
            &self.project,
            &self.wanted,
        ));
        let add = |key: Key, file: &SuppliedFile| {
            key.and(&file.name).and(&file.text.content).and_value(&file.role)
        };
        self.files.iter().fold(start, add)
    }

    /// Students often hand the supplied files back, changed or not.
    pub fn has_file_like(&self, path: &Path) -> bool {
        self.files.iter().any(|file| path.ends_with(&file.name))
    }

    /// Whether a student's file of this name is one of a project's, or one that unit tests use.
    pub fn asks_for(&self, path: &Path) -> bool {
        let editable = self.files.iter().filter(|file| file.role == Role::Editable);
        let student = self.project.iter().flat_map(|project| &project.student);
        let is_it = |name: &String| name_of(name.as_ref()).eq_ignore_ascii_case(&name_of(path));
        student.chain(editable.map(|file| &file.name)).any(is_it)
            || self.wanted.contains(&*path.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// Whether it has more than the libraries of the whole course.
    pub fn shapes_every_program(&self) -> bool {
        self.project.is_some() || self.files.iter().any(|file| file.role != Role::Library)
    }
}
