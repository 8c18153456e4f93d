//! Reads the files of a program.

use std::io::ErrorKind;
use std::path::Path;

use super::{BuildError, notebook};
use crate::error::JudgeError;
use crate::store::Key;
use crate::text::{self, MIB};

pub(super) const MAX_SOURCE_BYTES: u64 = MIB;
/// Most of one is the pictures that its cells drew.
const MAX_NOTEBOOK_BYTES: u64 = 64 * MIB;

#[derive(Clone)]
pub(super) struct TextFile {
    pub content: String,
    /// Of its bytes as they were saved.
    pub hash: Key,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self, BuildError> {
        let is_notebook = notebook::is_notebook(path);
        let bytes = read(path, if is_notebook { MAX_NOTEBOOK_BYTES } else { MAX_SOURCE_BYTES })?;
        let mut content = text::decode(&bytes).map_err(|error| JudgeError::NotText {
            path: path.to_owned(),
            reason: error.to_string(),
        })?;
        if is_notebook && !content.trim().is_empty() {
            content = notebook::to_program(&content).map_err(BuildError::because)?;
        }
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
