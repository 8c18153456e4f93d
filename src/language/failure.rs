//! Why a program could not be built or judged, and whose fault that is.

use serde::{Deserialize, Serialize};

use crate::error::JudgeError;

/// A place in a student's source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    /// As the student named it.
    pub file: String,
    pub line: usize,
    /// That line, escaped.
    pub text: String,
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
                JudgeError::OwnProgram(format!("{}, line {}: {message}", at.file, at.line))
            }
            BuildError::Rejected(rejection) => JudgeError::OwnProgram(rejection.message),
            BuildError::Judge(error) => error,
        }
    }
}
