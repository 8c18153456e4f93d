//! Tests that earn points together.

use std::path::Path;

use crate::import::kattis::data::{Case, Node};
use crate::problem::CheckerScores;

/// The most that a group of `problem.toml` can be worth.
pub const MAX_POINTS: f64 = 1e6;

pub struct Part<'a> {
    /// No other part has it.
    pub folder: &'a Path,
    pub cases: Vec<&'a Case>,
    pub points: f64,
    pub per_test: bool,
    pub scores: CheckerScores,
    /// The folders of the parts whose tests must all pass, and so must those that they require.
    pub requires: Vec<&'a Path>,
}

impl<'a> Part<'a> {
    /// All the tests in and below `node`, which earn the points only together.
    pub fn whole(node: &'a Node, points: f64) -> Self {
        Self {
            folder: &node.folder,
            cases: node.all_cases(),
            points,
            per_test: false,
            scores: CheckerScores::Ignore,
            requires: Vec::new(),
        }
    }

    pub fn is_pass_fail(&self) -> bool {
        !self.per_test && (self.scores == CheckerScores::Ignore || self.points == 0.0)
    }
}

pub fn total(parts: &[Part]) -> f64 {
    parts.iter().map(|part| part.points).sum()
}
