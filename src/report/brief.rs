//! A result as plain text, for an editor.

use super::captions::{expected_title, note};
use super::write_check;
use crate::judge::Verdict;
use crate::session::Graded;
use crate::text;

/// A counterexample up to this long fits on a line.
const INLINE_BYTES: usize = 70;

pub fn inline_input(graded: &Graded) -> Option<String> {
    on_one_line(&graded.explanation.counterexample.as_ref()?.input)
}

pub fn on_one_line(input: &str) -> Option<String> {
    let input = input.trim_end_matches('\n');
    (input.len() <= INLINE_BYTES).then(|| text::escape(input.replace('\n', " / ")))
}

/// The verdict and the score.
pub fn headline(graded: &Graded) -> String {
    let (code, words) = graded.judgement.verdict.names();
    let score = graded.judgement.score.zip(graded.max_score);
    let score = score.map(|(score, most)| {
        format!(" ({}/{})", text::show_points(score), text::show_points(most))
    });
    format!("{code} {}: {words}{}", graded.problem, score.unwrap_or_default())
}

/// All that a student needs, with the gist on the first line for editors that show no more.
pub fn summary(graded: &Graded) -> String {
    let verdict = graded.judgement.verdict;
    let (code, words) = verdict.names();
    let on = match (inline_input(graded), graded.failing_test()) {
        (Some(input), _) => format!(" on `{input}`"),
        (None, Some(test)) => format!(" on test {test}"),
        (None, None) => String::new(),
    };
    let mut lines = vec![format!("{code}, {words}{on}: {}", graded.message())];
    let is_shrunk = graded.explanation.counterexample.is_some();
    if let Some(run_summary) = graded
        .run_summary()
        .filter(|_| is_shrunk || matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError))
    {
        let input = if is_shrunk { "Smallest failing input found" } else { "Input" };
        let outputs = run_summary.conversation.as_ref().map_or_else(
            || {
                vec![
                    (expected_title(run_summary), &run_summary.expected),
                    ("Actual", &run_summary.actual),
                ]
            },
            |conversation| vec![("Conversation (> yours, < the judge's)", conversation)],
        );
        for (title, excerpt) in [(input, &run_summary.input)].into_iter().chain(outputs) {
            lines.push(format!("{title}:"));
            lines.extend(excerpt.lines.iter().cloned().chain(note(excerpt)));
        }
    }
    lines.extend(graded.hints().map(|hint| format!("Hint: {hint}")));
    lines.join("\n")
}

/// What `check` prints, without colours.
pub fn unstyled(graded: &Graded) -> String {
    let mut styled = Vec::new();
    write_check(&mut styled, graded, false).expect("writing to memory cannot fail");
    anstream::adapter::strip_str(&String::from_utf8_lossy(&styled)).to_string()
}
