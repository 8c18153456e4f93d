//! Turns a package's rules for scoring into parts whose points add up to just the same score, for
//! every program. Rules for which there are no such parts are refused.

mod current;
mod legacy;
mod part;

use super::data::{LEGACY_KEYS, Node, SCORE_KEYS};
use super::metadata::Metadata;
use crate::import::draft::{Draft, Outcome};
use crate::problem::CheckerScores;

pub use part::Part;

/// Each part comes after those that it requires.
pub fn parts<'a>(
    draft: &mut Draft,
    root: &'a Node,
    about: &Metadata,
    has_validator: bool,
) -> Outcome<Vec<Part<'a>>> {
    if !about.is_scored {
        let scoring_only = [&SCORE_KEYS[..], &["accept_score", "reject_score", "range"]].concat();
        if let Some((settings, key)) = root.find_key(&scoring_only) {
            return Err(settings.refusal(format!("`{key}` needs `type: scoring` in problem.yaml")));
        }
        return legacy::pass_fail(root);
    }
    let parts = match (root.find_key(&LEGACY_KEYS), root.find_key(&SCORE_KEYS)) {
        (Some((settings, old)), Some((_, new))) => {
            return Err(settings.refusal(format!(
                "`{old}` and `{new}` are from two versions of the format; use the keys of one"
            )));
        }
        (None, new) if new.is_some() || !about.is_legacy => {
            let scores = if has_validator { CheckerScores::Strict } else { CheckerScores::Ignore };
            current::parts(root, scores)?
        }
        _ => {
            // A draft has no way to say so, but then it has no use for `accept_score`.
            let is_draft_with_scores =
                !about.is_legacy && has_validator && root.find_key(&["accept_score"]).is_none();
            legacy::scored(root, about.has_validator_scores || is_draft_with_scores)?
        }
    };
    let earning: Vec<&Part> = parts.iter().filter(|part| part.points > 0.0).collect();
    if let [only] = earning[..]
        && !only.per_test
    {
        let folder = draft.name(only.folder);
        draft.note(format!(
            "by the package's rules, a program that fails any test in {folder}/ gets no points"
        ));
    }
    Ok(parts)
}
