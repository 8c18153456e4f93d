//! One program on one input: the only place where a run becomes a verdict.

use super::result::{Excerpt, Exhibit, TestResult, Verdict};
use super::{Suite, Test};
use crate::compare;
use crate::language::{Allowance, Runner, Source, Trouble};
use crate::problem::Problem;
use crate::sandbox::{End, Outcome};
use crate::text;

/// A busy machine can make a program's CPU time this many times longer. A run that ends within
/// that is near the limit, and is repeated with nothing else running.
const NEAR: f64 = 1.5;
const REPEATS: usize = 2;

const SIGKILL: i32 = 9;

pub struct Trial {
    pub verdict: Verdict,
    pub outcome: Outcome,
    allowance: Allowance,
}

/// A run that counts towards a grade.
pub fn judge(suite: &Suite, runner: &mut Runner, test: &Test) -> Result<Trial, Trouble> {
    let allowance = suite.problem.allowance(test.answer.len());
    let lenient = allowance.with_time(allowance.time.mul_f64(NEAR));
    let limit = allowance.time_for(&runner.program.source.language);
    let is_near = |outcome: &Outcome| outcome.cpu > limit && outcome.ended_itself();
    // The system's own out-of-memory killer also sends SIGKILL.
    let is_doubtful = |outcome: &Outcome| outcome.end == End::Signaled(SIGKILL) || is_near(outcome);

    let mut outcome = runner.run(&suite.toolbox, lenient, &test.input)?;
    for _ in 0..REPEATS {
        if is_doubtful(&outcome) {
            outcome = runner.run_alone(&suite.toolbox, lenient, &test.input)?;
        }
    }
    if is_near(&outcome) {
        outcome.end = End::CpuLimit;
    }
    let trial = Trial::new(&suite.problem, outcome, allowance, &test.answer);
    trial.rule_out_trouble(suite, &runner.program.source, test)?;
    Ok(trial)
}

impl TestResult {
    pub fn new(name: &str, trial: &Trial) -> Self {
        let cpu_ms = (trial.outcome.cpu.as_secs_f64() * 10_000.0).round() / 10.0;
        Self {
            name: name.into(),
            verdict: trial.verdict,
            cpu_ms,
            memory_kib: trial.outcome.memory >> 10,
        }
    }
}

impl Trial {
    pub fn new(
        problem: &Problem,
        mut outcome: Outcome,
        allowance: Allowance,
        answer: &[u8],
    ) -> Trial {
        // Printing without end is one fault, whichever limit a language's speed reaches first.
        if outcome.end == End::CpuLimit && outcome.stdout.len() > 4 * answer.len() + (64 << 10) {
            outcome.end = End::OutputLimit;
        }
        let verdict = match outcome.end {
            End::Exited(0) if problem.comparison.difference(answer, &outcome.stdout).is_none() => {
                Verdict::Accepted
            }
            End::Exited(0) => Verdict::WrongAnswer,
            End::Exited(_) | End::Signaled(_) | End::TaskLimit => Verdict::RuntimeError,
            End::CpuLimit | End::IdleLimit => Verdict::TimeLimit,
            End::MemoryLimit => Verdict::MemoryLimit,
            End::OutputLimit | End::ScratchLimit => Verdict::OutputLimit,
            End::NotStarted(_) => Verdict::JudgeError,
        };
        Trial { verdict, outcome, allowance }
    }

    /// Fails if the verdict may be the fault of the machine, the toolchain or the problem.
    fn rule_out_trouble(&self, suite: &Suite, source: &Source, test: &Test) -> Result<(), Trouble> {
        let lacks_library = || {
            self.outcome.end == End::Exited(127)
                && String::from_utf8_lossy(&self.outcome.stderr)
                    .contains("error while loading shared libraries")
        };
        let lacks_version = || {
            source.language.is_executable()
                && self.outcome.end == End::Exited(1)
                && String::from_utf8_lossy(&self.outcome.stderr)
                    .contains("' not found (required by ")
        };
        if self.verdict == Verdict::JudgeError || lacks_library() || lacks_version() {
            return Err(Trouble(self.allowance.describe(&self.outcome, &source.language)));
        }
        match self.outcome.end {
            End::Exited(1..) | End::Signaled(_) => suite.toolbox.prove(&source.language),
            End::CpuLimit => {
                // If the reference cannot run at all, the given answers are all there is to go by.
                let limit = self.allowance.time_for(&suite.problem.reference.language);
                let slow = || {
                    suite
                        .run_reference(&test.input)
                        .ok()
                        .map(|run| run.cpu)
                        .filter(|cpu| *cpu > limit)
                };
                slow().and_then(|_| slow()).map_or(Ok(()), |cpu| {
                    let (cpu, limit) = (text::show_duration(cpu), text::show_duration(limit));
                    Err(Trouble(format!("the reference itself needs {cpu} here, so a limit of {limit} is not fair on this machine; raise `time_limit`")))
                })
            }
            _ => Ok(()),
        }
    }

    pub fn exhibit(
        &self,
        problem: &Problem,
        source: &Source,
        input: &[u8],
        answer: &[u8],
    ) -> Exhibit {
        let (comparison, Outcome { stdout, stderr, .. }) = (&problem.comparison, &self.outcome);
        let difference =
            comparison.difference(answer, stdout).filter(|_| self.verdict == Verdict::WrongAnswer);
        let cause = || {
            source
                .language
                .errors()
                .cause(stderr, source)
                .filter(|_| self.verdict == Verdict::RuntimeError)
        };
        let message = match &difference {
            Some(difference) => comparison.describe(difference),
            None if self.verdict == Verdict::Accepted => "the output is right".to_owned(),
            None => cause().map_or_else(
                || self.allowance.describe(&self.outcome, &source.language),
                |cause| cause.words,
            ),
        };
        let hint = match self.outcome.end {
            End::Exited(0) => compare::hint(comparison, answer, stdout),
            End::Exited(_)
                if !answer.is_empty() && comparison.difference(answer, stdout).is_none() =>
            {
                Some("the output is right, but a program must also end with exit code 0".to_owned())
            }
            _ => None,
        };
        Exhibit {
            message,
            input: Excerpt::new(input),
            expected: Excerpt::new(answer),
            actual: Excerpt::new(stdout),
            stderr: both_ends(&source.in_own_names(stderr)),
            diff: if difference.is_some() {
                compare::diff(comparison, answer, stdout)
            } else {
                Vec::new()
            },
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
