//! Cuts a run down to what a person would look at.

use super::{Excerpt, RunSummary, Test, Trial, Verdict};
use crate::compare;
use crate::language::Source;
use crate::problem::Problem;
use crate::sandbox::End;
use crate::text;

impl Trial {
    pub fn run_summary(&self, problem: &Problem, source: &Source, test: &Test) -> RunSummary {
        let (comparison, answer, stdout) =
            (&problem.comparison, &*test.answer, &*self.observation.stdout);
        let is_compared = problem.checker.is_none() && self.transcript.is_none();
        let is_wrong = self.verdict == Verdict::WrongAnswer;
        let difference =
            (is_compared && is_wrong).then(|| comparison.difference(answer, stdout)).flatten();
        let cause = || source.language.errors().cause(&self.observation.stderr, source);
        let message = match (&difference, &self.ruling, self.verdict) {
            (Some(difference), ..) => comparison.describe(difference),
            (.., Verdict::Accepted) => "the output is right".to_owned(),
            (_, Some(ruling), Verdict::WrongAnswer) if !ruling.message.is_empty() => {
                ruling.message.clone()
            }
            (.., Verdict::WrongAnswer) => "the problem's judge rejects the output".to_owned(),
            (.., Verdict::RuntimeError) if let Some(cause) = cause() => cause.words,
            _ => self.allowance.describe(&self.observation, &source.language),
        };
        let hint = match self.observation.end {
            End::Exited(0) if is_compared => compare::hint(comparison, answer, stdout),
            End::Exited(1..)
                if is_compared
                    && !answer.is_empty()
                    && comparison.difference(answer, stdout).is_none() =>
            {
                Some("the output is right, but a program must also end with exit code 0".to_owned())
            }
            _ => None,
        };
        RunSummary {
            message,
            input: Excerpt::new(&test.input),
            expected: Excerpt::new(answer),
            actual: Excerpt::new(stdout),
            is_one_of_many: problem.checker.is_some(),
            conversation: self.transcript.as_deref().map(Excerpt::new),
            stderr: both_ends(&source.in_own_names(&self.observation.stderr)),
            diff: difference.map_or(Vec::new(), |_| compare::diff(comparison, answer, stdout)),
            hint,
        }
    }
}

/// The start names the error in most languages, and the end does in Python.
fn both_ends(stderr: &str) -> String {
    const EACH_END: usize = 5;
    let mut lines: Vec<String> = stderr
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| text::clip(line, 160))
        .collect();
    if lines.len() > 2 * EACH_END + 1 {
        lines.splice(EACH_END..lines.len() - EACH_END, ["⟨more lines⟩".to_owned()]);
    }
    lines.join("\n")
}
