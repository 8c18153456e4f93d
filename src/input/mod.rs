//! A declared input format, and what follows from it: a validator, a generator and a shrinker.
//! Nothing here touches files or processes.

mod command;
mod declare;
mod expr;
mod format;
mod generate;
mod interval;
mod outline;
mod parse;
mod shrink;
mod value;
mod write;

#[cfg(test)]
mod tests;

pub use declare::{InputKeys, declare, length, narrow};
pub use format::Format;
pub use generate::{Ladder, Recipe, plan};
pub use outline::{Figure, GraphEdge, Outline, TreeEdge};
pub use parse::Reach;
pub use shrink::{Finding, Input, Oracle, smallest};

/// The largest input or answer of one test.
pub const MAX_BYTES: u64 = 256 * crate::text::MIB;
