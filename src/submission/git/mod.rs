//! Reads a clone's commits. Git is never started in the clone, so nothing in it can run.

mod export;
mod history;
mod objects;

pub use export::{Exported, export};
pub use history::{Deadline, last_before, template_tree};
pub use objects::{GitError, Objects};
