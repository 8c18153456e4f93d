//! One case of a problem: what a program is given, and what is expected of it.

use crate::compare::Comparison;
use crate::sandbox::Blob;
use crate::store::Key;

#[derive(Clone)]
pub struct Case {
    pub given: Given,
    pub expected: Expected,
    /// An index into the problem's groups.
    pub group: usize,
}

#[derive(Clone, Default)]
pub struct Given {
    pub stdin: Blob,
}

#[derive(Clone, Default)]
pub struct Expected {
    pub stdout: Blob,
    /// Of outputs that are right because the answer's file holds just that.
    pub as_saved: Vec<Key>,
}

impl Case {
    /// With only standard input and output.
    pub fn of_streams(stdin: Blob, stdout: Blob, group: usize) -> Self {
        Self { given: Given { stdin }, expected: Expected { stdout, ..Expected::default() }, group }
    }

    pub fn of_text(stdin: &str, stdout: &str, group: usize) -> Self {
        Self::of_streams(stdin.as_bytes().to_vec().into(), stdout.as_bytes().to_vec().into(), group)
    }

    /// Covers what is given, and the expected output.
    pub fn key(&self) -> Key {
        Key::of(self.group.to_le_bytes()).and(&*self.given.stdin).and(&*self.expected.stdout)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.given.stdin.len() + self.expected.stdout.len()
    }
}

impl Expected {
    pub fn accepts_output(&self, comparison: &Comparison, output: &[u8]) -> bool {
        comparison.difference(&self.stdout, output).is_none()
            || (!self.as_saved.is_empty() && self.as_saved.contains(&Key::of(output)))
    }
}
