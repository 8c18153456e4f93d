//! What is to be searched for submissions.

use std::path::{Path, PathBuf};

use super::Pin;
use super::claim::Root;

pub struct Intake<'a> {
    /// A folder or an archive.
    pub path: &'a Path,
    /// All of it is this student's.
    pub student: Option<&'a str>,
    /// The problems that count. If there is only one, an upload is for it whatever its name.
    pub problems: &'a [String],
    pub pins: &'a [Pin],
}

/// Files whose paths are read from one root.
pub(super) struct Tree {
    pub folder: PathBuf,
    pub root: Root,
    pub files: Vec<PathBuf>,
}
