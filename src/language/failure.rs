//! Why a program could not be built or judged, and whose fault that is.

use serde::{Deserialize, Serialize};

use crate::document::BadFile;

/// The grader's or the problem's fault, in words for the instructor. Never charged to a student,
/// and never cached.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct JudgeError(pub String);

impl From<crate::sandbox::Error> for JudgeError {
    fn from(error: crate::sandbox::Error) -> Self {
        JudgeError(error.to_string())
    }
}

impl JudgeError {
    pub fn during(self, what: impl std::fmt::Display) -> JudgeError {
        JudgeError(format!("{what}: {}", self.0))
    }
}

impl From<BadFile> for JudgeError {
    fn from(bad: BadFile) -> Self {
        JudgeError(bad.to_string())
    }
}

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
                JudgeError(format!("{}, line {}: {message}", at.file, at.line))
            }
            BuildError::Rejected(rejection) => JudgeError(rejection.message),
            BuildError::Judge(error) => error,
        }
    }
}
