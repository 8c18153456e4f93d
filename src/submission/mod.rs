//! Finds each student's program for each problem. Every file is either used or named in a warning.

mod choose;
mod claim;
mod class;
mod lone;
mod names;
mod platform;
mod stage;
mod walk;

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::language::Language;

pub use class::{Class, Intake, find_class};
pub use lone::{around, problem_of, single};
pub use platform::{Platform, is_source_name};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Student {
    /// Unique in a class; results go by it.
    #[serde(rename = "student")]
    pub key: String,
    pub name: Option<String>,
    /// The platform's or the roster's.
    pub id: Option<String>,
    pub email: Option<String>,
    /// The name under which the platform takes a feedback file for this student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback_name: Option<String>,
}

impl Student {
    pub fn named(key: &str) -> Self {
        Self { key: key.to_owned(), ..Self::default() }
    }
}

pub struct Submission {
    pub student: String,
    pub problem: String,
    pub work: Work,
}

pub enum Work {
    Found(Handed),
    /// With the names of the student's files that are no program for any problem.
    Missing(Vec<String>),
    /// It may be in a folder or an archive that could not be read, as this says.
    Lost(String),
}

/// One program.
pub struct Handed {
    /// The file, or the folder that holds the program, as the user knows it.
    pub path: PathBuf,
    pub language: Arc<Language>,
    pub files: Vec<PathBuf>,
    pub receipt: Receipt,
}

/// What a platform says of an upload.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Receipt {
    pub marked_late: bool,
    /// As the platform wrote it.
    pub time: Option<String>,
    /// Rises with each time that the student handed in.
    #[serde(skip)]
    attempt: u64,
    /// Rises with each file of one attempt.
    #[serde(skip)]
    serial: u64,
}

impl Receipt {
    /// A later upload is greater.
    fn order(&self) -> (u64, u64) {
        (self.attempt, self.serial)
    }
}
