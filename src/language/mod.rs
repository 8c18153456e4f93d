//! Languages as data: finds a toolchain, builds a program, runs it and reads its error output.

mod build;
mod compile;
mod definition;
mod environment;
mod errors;
mod gcc;
mod header;
mod identify;
mod project;
mod python;
mod registry;
mod runner;
mod shell;
mod source;
mod text_file;
mod toolbox;
mod toolchain;

pub use build::{BuildError, BuildKind, BuildLimits, Program, Rejection};
pub use definition::Language;
pub use errors::{Cause, Location};
pub use project::{Project, Readings};
pub use registry::Languages;
pub use runner::{Allowance, Argument, Runner};
pub use source::Source;
#[cfg(feature = "queue")]
pub use source::relative_names;
pub use text_file::Supplied;
pub use toolbox::Toolbox;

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
