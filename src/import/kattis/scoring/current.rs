//! Scoring by `max_score`, `score_aggregation` and `require_pass`, as in version 2025-09.

use std::path::Path;

use super::part::{MAX_POINTS, Part, total};
use crate::document::BadFile;
use crate::import::draft::Outcome;
use crate::import::kattis::data::{Node, SCORE_KEYS};
use crate::import::kattis::yaml::words;
use crate::problem::CheckerScores;
use crate::text;

/// `scores` is for the tests that an output validator may give a score.
pub fn parts(root: &Node, scores: CheckerScores) -> Outcome<Vec<Part<'_>>> {
    let Some(secret) = root.child("secret") else {
        return Err(BadFile::whole(&root.folder, "only secret/ earns points, and it has no tests"));
    };
    let groups = groups_of(secret)?;
    for node in root.all() {
        let may_score = groups.iter().chain([secret]).any(|group| group.folder == node.folder);
        let says_nothing =
            node.settings.get("max_score") == 0 && !node.settings.has("require_pass");
        if let Some(key) = SCORE_KEYS.iter().find(|key| node.settings.has(key))
            && !may_score
            && !says_nothing
        {
            return Err(node
                .settings
                .refusal(format!("`{key}` belongs only in secret/ and its groups")));
        }
    }
    let mut parts: Vec<Part> =
        root.child("sample").map(|sample| Part::whole(sample, 0.0)).into_iter().collect();
    let (how, most) = (aggregation(secret, "sum")?, max_score(secret, Some(100.0))?);
    let gates = required(secret, root, &[])?;
    if groups.is_empty() {
        parts.push(Part { requires: gates, ..scored(secret, how, most, scores)? });
        return Ok(parts);
    }

    let mut own = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        // Under `pass-fail`, what a group is worth never counts.
        let points = if how == "pass-fail" { Some(0.0) } else { max_score(group, None)? };
        let requires = [gates.clone(), required(group, root, &groups[..index])?].concat();
        own.push(Part {
            requires,
            ..scored(group, aggregation(group, "pass-fail")?, points, scores)?
        });
    }
    match how {
        "pass-fail" => own = vec![as_one(secret, &own, scored(secret, how, most, scores)?)],
        "min" if own.len() > 1 => own = vec![lowest(secret, &own)?],
        _ => {}
    }
    if let Some(most) = most
        && total(&own) > most
    {
        return Err(secret.settings.refusal(format!(
            "the groups are worth {} points, but the `max_score` of secret/ is {most}",
            text::show_points(total(&own))
        )));
    }
    parts.extend(own);
    Ok(parts)
}

fn groups_of(secret: &Node) -> Outcome<&[Node]> {
    if !secret.children.iter().any(|child| child.has_own_settings) {
        return Ok(&[]);
    }
    let outside = secret.cases.iter().map(|case| &case.input).chain(
        secret.children.iter().filter(|child| !child.has_own_settings).map(|child| &child.folder),
    );
    match outside.min() {
        Some(path) => Err(BadFile::whole(
            path,
            "secret/ has groups, so every test must be in a folder with a test_group.yaml",
        )),
        None => Ok(&secret.children),
    }
}

fn aggregation(node: &Node, default: &'static str) -> Outcome<&'static str> {
    Ok(node.settings.choice("score_aggregation", &["pass-fail", "sum", "min"])?.unwrap_or(default))
}

/// `None` if it is unbounded.
fn max_score(node: &Node, default: Option<f64>) -> Outcome<Option<f64>> {
    if node.settings.get("max_score") == "unbounded" {
        return Ok(None);
    }
    Ok(node.settings.number("max_score", 0.0..=MAX_POINTS)?.or(default))
}

fn scored<'a>(
    node: &'a Node,
    how: &str,
    points: Option<f64>,
    scores: CheckerScores,
) -> Outcome<Part<'a>> {
    let Some(points) = points else {
        return Err(node.settings.refusal(
            "its score is unbounded, but a grade needs a maximum; set `max_score` to a number",
        ));
    };
    let scores = if how == "pass-fail" { CheckerScores::Ignore } else { scores };
    Ok(Part { per_test: how == "sum", scores, ..Part::whole(node, points) })
}

fn required<'a>(node: &Node, root: &'a Node, earlier: &'a [Node]) -> Outcome<Vec<&'a Path>> {
    let mut folders = Vec::new();
    for name in words(node.settings.get("require_pass")) {
        if name == "sample" {
            folders.extend(root.child("sample").map(|sample| sample.folder.as_path()));
            continue;
        }
        let own = name.strip_prefix("secret/").unwrap_or(&name);
        let Some(group) = earlier.iter().find(|group| text::name_of(&group.folder) == own) else {
            return Err(node.settings.refusal(format!(
                "`require_pass` names `{name}`, which is neither `sample` nor an earlier group"
            )));
        };
        folders.push(group.folder.as_path());
    }
    Ok(folders)
}

/// `whole` in place of the groups, requiring what they did outside secret/.
fn as_one<'a>(secret: &Node, groups: &[Part<'a>], whole: Part<'a>) -> Part<'a> {
    let required = groups.iter().flat_map(|group| group.requires.iter().copied());
    Part {
        requires: required.filter(|folder| !folder.starts_with(&secret.folder)).collect(),
        ..whole
    }
}

/// The lowest of the groups' scores is the lowest of their tests', unless a group adds up.
fn lowest<'a>(secret: &'a Node, groups: &[Part<'a>]) -> Outcome<Part<'a>> {
    let points = groups.iter().map(|group| group.points).fold(f64::INFINITY, f64::min);
    let scores = groups[0].scores;
    let is_alike = |group: &Part| {
        group.scores == scores && (scores == CheckerScores::Ignore || group.points == points)
    };
    if groups.iter().any(|group| (group.per_test && group.cases.len() > 1) || !is_alike(group)) {
        return Err(secret.settings.refusal(
            "leastcase cannot follow `score_aggregation: min` over groups that give part of their points",
        ));
    }
    Ok(as_one(secret, groups, Part { scores, ..Part::whole(secret, points) }))
}
