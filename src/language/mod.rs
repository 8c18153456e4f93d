//! Languages as data: finds a toolchain, builds a program, runs it and reads its error output.

mod allowance;
mod build;
mod cold;
mod compile;
mod definition;
mod driven;
mod environment;
mod error_patterns;
mod errors;
mod executor;
mod failure;
#[cfg(test)]
pub mod fake;
mod gcc;
mod header;
mod identify;
mod keys;
mod machine;
mod probe;
mod program;
mod project;
mod python;
mod registry;
mod shell;
mod source;
mod text_file;
mod toolbox;
mod toolchain;

pub use allowance::Allowance;
pub use definition::Language;
pub use errors::Cause;
pub use executor::{Argument, Executor, Invocation, Startup, Turn};
pub use failure::{BuildError, Location, Rejection};
pub use keys::LanguageKeys;
pub use program::{BuildKind, BuildLimits, Program};
pub use project::{Project, Readings};
pub use registry::Languages;
pub use source::Source;
#[cfg(feature = "queue")]
pub use source::relative_names;
pub use text_file::Supplied;
pub use toolbox::Toolbox;
