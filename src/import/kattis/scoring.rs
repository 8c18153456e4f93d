//! Flattens a tree of test groups into groups with points.

use std::path::PathBuf;

use super::data::Node;
use super::{number, words};
use crate::import::draft::Draft;
use crate::text;

#[derive(Clone, Copy)]
pub struct Scoring {
    pub is_scored: bool,
    pub is_legacy: bool,
    /// The output validator gives each test its score.
    pub referee_scores: bool,
}

pub struct Group<'a> {
    pub name: String,
    pub node: &'a Node,
    pub inputs: Vec<&'a PathBuf>,
    pub points: f64,
    pub per_test: bool,
    pub requires: Vec<String>,
}

impl<'a> Group<'a> {
    pub fn new(name: &str, node: &'a Node, inputs: Vec<&'a PathBuf>) -> Self {
        Self {
            name: plain_name(name),
            node,
            inputs,
            points: 0.0,
            per_test: false,
            requires: Vec::new(),
        }
    }
}

fn plain_name(path: &str) -> String {
    path.trim_start_matches("secret/")
        .replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "-")
}

/// How a legacy group's score comes from those of its parts.
fn aggregation(node: &Node) -> String {
    words(&node.settings["grader_flags"])
        .into_iter()
        .rfind(|flag| ["sum", "avg", "min", "max"].contains(&flag.as_str()))
        .unwrap_or("sum".to_owned())
}

impl Scoring {
    pub fn groups<'a>(self, draft: &mut Draft, secret: &'a Node) -> Vec<Group<'a>> {
        let mut groups = Vec::new();
        self.split(draft, secret, "secret", &mut groups);
        groups
    }

    fn split<'a>(self, draft: &mut Draft, node: &'a Node, name: &str, groups: &mut Vec<Group<'a>>) {
        let is_top = name == "secret";
        let adds_up = if self.is_legacy {
            aggregation(node) == "sum"
        } else {
            is_top && node.settings["score_aggregation"].as_str().is_none_or(|how| how == "sum")
        };
        let has_groups = node
            .children
            .iter()
            .any(|child| self.is_legacy || !self.is_scored || child.settings_file.is_some());
        let is_split = has_groups && if self.is_scored { adds_up } else { is_top };
        let inputs = if is_split { node.inputs.iter().collect() } else { node.all_inputs() };
        if !inputs.is_empty() {
            let mut group = Group::new(name, node, inputs);
            if self.is_scored {
                self.score(draft, &mut group, is_top);
            }
            groups.push(group);
        }
        for child in node.children.iter().filter(|_| is_split) {
            self.split(draft, child, &format!("{name}/{}", text::name_of(&child.folder)), groups);
        }
    }

    fn score(self, draft: &mut Draft, group: &mut Group, is_top: bool) {
        let (settings, place) = (&group.node.settings, draft.name(&group.node.folder));
        let points = if self.is_legacy {
            let how = aggregation(group.node);
            group.per_test = how == "sum" || how == "avg";
            if how == "max" || settings["grading"] == "custom" {
                draft.note(format!(
                    "{place}: its way of scoring has no counterpart; check its points"
                ));
            } else if group.per_test && settings["on_reject"] != "continue" {
                draft.note(format!("{place}: tests after a failed one now earn their points too"));
            }
            let parts = if how == "sum" { group.inputs.len() as f64 } else { 1.0 };
            let first_with_tests =
                group.node.all().into_iter().find(|node| !node.inputs.is_empty());
            let each = first_with_tests
                .and_then(|node| number(&node.settings["accept_score"]))
                .unwrap_or(1.0);
            let most =
                words(&settings["range"]).get(1).and_then(|most| number(&most.as_str().into()));
            if self.referee_scores { most } else { Some(each * parts) }
        } else {
            group.per_test =
                settings["score_aggregation"].as_str().map_or(is_top, |how| how == "sum");
            group.requires =
                words(&settings["require_pass"]).iter().map(|name| plain_name(name)).collect();
            if settings["max_score"].is_null() && is_top {
                Some(100.0)
            } else {
                number(&settings["max_score"])
            }
        };
        group.points = points.filter(|points| (0.0..=1e6).contains(points)).unwrap_or_else(|| {
            draft.note(format!("{place}: its score has no bound, so it was given 100 points"));
            100.0
        });
    }
}
