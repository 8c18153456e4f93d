//! Reads a clone's commits. Git is never started in the clone, so nothing in it can run.

mod export;
mod history;
mod objects;

pub use export::{Exported, export};
pub use history::{Commit, Deadline, head, last_before, left_out, template_tree};
pub use objects::{GitError, Objects};
