//! Why a program could not be built or judged, and whose fault that is.

use serde::{Deserialize, Serialize};

use super::CellLine;
use crate::error::JudgeError;

/// A place in a student's source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    /// As the student named it.
    pub file: String,
    /// For a notebook, in the program that its cells make.
    pub line: usize,
    /// That line, escaped.
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<CellLine>,
}

impl Location {
    /// As in "line 3", or "cell 2, line 1".
    pub fn place(&self) -> String {
        match self.cell {
            Some(CellLine { cell, line }) => format!("cell {cell}, line {line}"),
            None => format!("line {}", self.line),
        }
    }

    /// As in "sum.py:3".
    pub fn with_file(&self) -> String {
        match self.cell {
            Some(_) => format!("{}, {}", self.file, self.place()),
            None => format!("{}:{}", self.file, self.line),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rejection {
    pub message: String,
    pub log: String,
    pub location: Option<Location>,
}

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The program's own fault.
    Rejected(Rejection),
    Judge(JudgeError),
}

impl From<JudgeError> for BuildError {
    fn from(error: JudgeError) -> Self {
        BuildError::Judge(error)
    }
}

impl BuildError {
    pub fn because(message: impl Into<String>) -> Self {
        BuildError::Rejected(Rejection {
            message: message.into(),
            log: String::new(),
            location: None,
        })
    }

    /// For a problem's own programs, whose faults are never a student's.
    pub fn into_judge_error(self) -> JudgeError {
        match self {
            BuildError::Rejected(Rejection { message, location: Some(at), .. }) => {
                JudgeError::OwnProgram(format!("{}, {}: {message}", at.file, at.place()))
            }
            BuildError::Rejected(rejection) => JudgeError::OwnProgram(rejection.message),
            BuildError::Judge(error) => error,
        }
    }
}
