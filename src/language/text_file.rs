//! Reads the files of a program, and those that a problem adds to it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::BuildError;
use super::source::relative_names;
use crate::error::JudgeError;
use crate::store::Key;
use crate::text::{self, MIB};

pub(super) const MAX_SOURCE_BYTES: u64 = MIB;

#[derive(Clone)]
pub(super) struct TextFile {
    pub content: String,
    /// Of its bytes as they were saved.
    pub hash: Key,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self, BuildError> {
        let bytes = read(path, MAX_SOURCE_BYTES)?;
        let content = text::decode(&bytes).map_err(|error| JudgeError::NotText {
            path: path.to_owned(),
            reason: error.to_string(),
        })?;
        Ok(Self { content, hash: Key::of(bytes) })
    }
}

pub(super) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, BuildError> {
    match text::read_limited(path, limit) {
        Ok(bytes) => Ok(bytes),
        Err(error) if error.kind() == ErrorKind::FileTooLarge => {
            Err(BuildError::because(format!("the file is {error}")))
        }
        Err(error) => {
            Err(JudgeError::Unreadable { path: path.to_owned(), reason: error.to_string() }.into())
        }
    }
}

/// Files that an exercise adds to every program in one language.
pub struct Supplied {
    pub paths: Vec<PathBuf>,
    /// Each with its name.
    pub(super) files: Vec<(String, TextFile)>,
    /// The program starts in the first of them.
    pub is_driver: bool,
}

impl Supplied {
    pub fn load(paths: Vec<PathBuf>, is_driver: bool) -> Result<Self, BuildError> {
        let mut files = Vec::new();
        for (path, name) in paths.iter().zip(relative_names(&paths)) {
            files.push((name, TextFile::read(path)?));
        }
        Ok(Self { paths, files, is_driver })
    }

    pub fn key(&self) -> Key {
        let start = Key::of([u8::from(self.is_driver)]);
        self.files.iter().fold(start, |key, (name, file)| key.and(name).and(&file.content))
    }

    /// Students often hand the supplied files back, changed or not.
    pub fn has_file_like(&self, path: &Path) -> bool {
        self.files.iter().any(|(name, _)| path.ends_with(name))
    }
}
