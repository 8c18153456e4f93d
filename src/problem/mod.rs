//! A course and its problems, loaded from disk into checked types. Nothing here runs a program.

mod course;
mod fixed;
mod load;
pub mod schema;

use std::path::PathBuf;
use std::time::Duration;

use crate::compare::Comparison;
use crate::input::Format;
use crate::language::{Allowance, Source};
use crate::store::Key;
use crate::text::MIB;

pub use course::{Broken, Course};
pub use fixed::{check_input, read_data, read_input};

pub struct Problem {
    pub id: String,
    pub title: String,
    pub time_limit: Duration,
    pub memory_limit: u64,
    output_limit: Option<u64>,
    pub reference: Source,
    pub comparison: Comparison,
    pub input: Option<Format>,
    /// False if the declaration leaves rules out, so that only the author's inputs are safe.
    pub generates: bool,
    /// There is at least one. Tests that name no group count towards the last.
    pub groups: Vec<Group>,
    pub fixed: Vec<FixedTest>,
    pub generators: Vec<Generator>,
    /// Covers every file that a verdict depends on.
    pub key: Key,
}

pub struct Group {
    /// `None` for the one group of a problem that declares none.
    pub name: Option<String>,
    pub points: f64,
    pub hint: Option<String>,
    /// The problem's input under this group's limits.
    pub input: Option<Format>,
}

pub struct FixedTest {
    pub name: String,
    pub group: usize,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// It is among its group's own tests, not just counted towards the last group.
    pub obeys_group: bool,
}

pub struct Generator {
    pub name: String,
    pub source: Source,
    /// The arguments of each test; `{seed}` is filled in.
    pub runs: Vec<Vec<String>>,
    pub group: usize,
}

impl Problem {
    /// What a submission may use on a test whose answer has that many bytes.
    pub fn allowance(&self, answer_bytes: usize) -> Allowance {
        let output = self.output_limit.unwrap_or((4 * answer_bytes as u64).max(8 * MIB));
        Allowance { time: self.time_limit, memory: self.memory_limit, output }
    }

    pub fn max_score(&self) -> f64 {
        self.groups.iter().map(|group| group.points).sum()
    }

    /// The format from which inputs for this group may be made up.
    pub fn source_of_inputs(&self, group: usize) -> Option<&Format> {
        self.groups[group].input.as_ref().filter(|_| self.generates)
    }
}
