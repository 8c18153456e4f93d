//! Turns the marks of a problem's tests into points.

use super::referee::Credit;
use super::{GroupResult, Mark, Suite, Verdict};
use crate::language::Trouble;

/// `marks` are in order, each with its test's index.
pub fn groups(suite: &Suite, marks: &[(usize, Mark)]) -> Result<Vec<GroupResult>, Trouble> {
    let mut results: Vec<GroupResult> = Vec::new();
    for (index, group) in suite.problem.groups.iter().enumerate() {
        let own = || marks.iter().filter(|(test, _)| suite.planned(*test).group == index);
        if own().next().is_none() {
            let which = group
                .name
                .as_ref()
                .map_or("the problem".to_owned(), |name| format!("the group `{name}`"));
            return Err(Trouble(format!(
                "{which} has no tests, since no generated input obeys all of its rules"
            )));
        }
        // Anyone can print a sample's answer, so it earns nothing while there are other tests.
        let has_others = own().any(|(test, _)| !suite.planned(*test).is_sample);
        let earns = |test: usize| !(has_others && suite.planned(test).is_sample);
        let parts = if group.per_test {
            own().filter(|(test, _)| earns(*test)).count() as f64
        } else {
            1.0
        };
        let share = |(test, mark): &(usize, Mark)| match mark.credit {
            _ if mark.verdict != Verdict::Accepted => 0.0,
            Some(Credit::Share(share)) if earns(*test) => share,
            Some(Credit::Points(points)) if earns(*test) && group.points > 0.0 => {
                (points * parts / group.points).min(1.0)
            }
            _ => 1.0,
        };
        let share = if group.per_test {
            own().filter(|(test, _)| earns(*test)).map(share).sum::<f64>() / parts
        } else {
            own().map(share).fold(1.0, f64::min)
        };
        let is_allowed =
            group.requires.iter().all(|&earlier| results[earlier].verdict == Verdict::Accepted);
        let verdict =
            own().map(|(_, mark)| mark.verdict).find(|&verdict| verdict != Verdict::Accepted);
        results.push(GroupResult {
            name: group.name.clone(),
            verdict: verdict.unwrap_or(Verdict::Accepted),
            score: if is_allowed { rounded(group.points * share) } else { 0.0 },
            points: group.points,
            hidden: group.hidden,
        });
    }
    Ok(results)
}

/// So that three thirds make a whole.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}
