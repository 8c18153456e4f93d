//! What is to be searched for submissions.

use std::path::{Path, PathBuf};

use super::claim::Root;
use super::{Deadline, Pin};

pub struct Intake<'a> {
    /// A folder or an archive.
    pub path: &'a Path,
    /// All of it is this student's.
    pub student: Option<&'a str>,
    /// The problems that count. If there is only one, an upload is for it whatever its name.
    pub problems: &'a [String],
    pub pins: &'a [Pin],
    /// Of each clone, the last commit by then is taken in place of its files.
    pub as_of: Option<Deadline>,
}

/// Files whose paths are read from one root.
pub(super) struct Tree {
    pub folder: PathBuf,
    pub root: Root,
    pub files: Vec<PathBuf>,
}
