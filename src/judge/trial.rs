//! One program on one input: the only place where a run becomes a verdict.

use std::sync::Arc;

use super::dialogue::{self, Dialogue};
use super::referee::Ruling;
use super::standby::Standby;
use super::{Suite, Test, Verdict};
use crate::language::{Allowance, Program, Runner, Trouble};
use crate::sandbox::{End, Outcome, Streams};
use crate::text;

/// A busy machine can make a program's CPU time this many times longer. A run that ends within
/// that is near the limit, and is repeated with nothing else running.
pub const NEAR: f64 = 1.5;
const REPEATS: usize = 2;

const SIGKILL: i32 = 9;

pub struct Trial {
    pub verdict: Verdict,
    pub outcome: Outcome,
    pub transcript: Option<Vec<u8>>,
    pub(super) ruling: Option<Ruling>,
    pub(super) allowance: Allowance,
}

/// A run that counts towards a grade.
pub fn judge(suite: &Suite, runner: &mut Runner, test: &Test) -> Result<Trial, Trouble> {
    let allowance = suite.problem.allowance(test.answer.len());
    let lenient = allowance.with_time(allowance.time.mul_f64(NEAR));
    let limit = allowance.time_for(&runner.program.source.language);
    let is_near = |outcome: &Outcome| outcome.cpu > limit && outcome.ended_itself();
    // The system's own out-of-memory killer also sends SIGKILL.
    let is_doubtful = |outcome: &Outcome| outcome.end == End::Signaled(SIGKILL) || is_near(outcome);

    let (mut outcome, mut dialogue) = suite.run(runner, test, lenient, false)?;
    for _ in 0..REPEATS {
        if is_doubtful(&outcome) {
            (outcome, dialogue) = suite.run(runner, test, lenient, true)?;
        }
    }
    let is_rejected =
        dialogue.iter().flat_map(|dialogue| &dialogue.ruling).any(|ruling| !ruling.is_right);
    if is_near(&outcome) && !is_rejected {
        outcome.end = End::CpuLimit;
    }
    let trial = suite.decide(outcome, dialogue, allowance, test)?;
    trial.rule_out_trouble(suite, &runner.program, test)?;
    Ok(trial)
}

impl Suite {
    /// One run, with none of the care that a grade needs.
    pub fn attempt(
        &self,
        runner: &mut Runner,
        test: &Test,
        allowance: Allowance,
    ) -> Result<Trial, Trouble> {
        let (outcome, dialogue) = self.run(runner, test, allowance, false)?;
        self.decide(outcome, dialogue, allowance, test)
    }

    fn run(
        &self,
        runner: &mut Runner,
        test: &Test,
        allowance: Allowance,
        is_alone: bool,
    ) -> Result<(Outcome, Option<Dialogue>), Trouble> {
        let toolbox = &self.toolbox;
        let Some(referee) = &self.interactor else {
            let run = || runner.run_now(toolbox, allowance, Streams::Data(&test.input), &[]);
            return Ok((toolbox.take_turn(is_alone, run)?, None));
        };
        let arguments = if self.checker.is_none() {
            &self.problem.groups[test.group].checker_arguments[..]
        } else {
            &[]
        };
        referee.standby.lend(toolbox, |interactor| {
            let talk = || {
                dialogue::converse(
                    toolbox,
                    (runner, allowance),
                    (interactor, referee),
                    test,
                    arguments,
                )
            };
            toolbox.take_turn(is_alone, talk).map(|(outcome, dialogue)| (outcome, Some(dialogue)))
        })
    }

    fn decide(
        &self,
        mut outcome: Outcome,
        dialogue: Option<Dialogue>,
        allowance: Allowance,
        test: &Test,
    ) -> Result<Trial, Trouble> {
        // Printing without end is one fault, whichever limit a language's speed reaches first.
        if outcome.end == End::CpuLimit && outcome.stdout.len() > 4 * test.answer.len() + (64 << 10)
        {
            outcome.end = End::OutputLimit;
        }
        let (mut ruling, output, transcript) = match dialogue {
            Some(dialogue) => (dialogue.ruling, dialogue.handed_on, Some(dialogue.transcript)),
            None => (None, outcome.stdout.clone(), None),
        };
        if let Some(checker) = &self.checker
            && outcome.succeeded()
            && ruling.as_ref().is_none_or(|ruling| ruling.is_right)
        {
            let arguments = &self.problem.groups[test.group].checker_arguments;
            ruling = Some(checker.check(&self.toolbox, test, &output, arguments)?.after(ruling));
        }
        let matches = || test.accepts(&self.problem.comparison, &output);
        let verdict = match outcome.end {
            End::Exited(0) if ruling.as_ref().map_or_else(matches, |ruling| ruling.is_right) => {
                Verdict::Accepted
            }
            End::Exited(0) => Verdict::WrongAnswer,
            End::Exited(_) | End::Signaled(_) | End::TaskLimit => Verdict::RuntimeError,
            End::CpuLimit | End::IdleLimit => Verdict::TimeLimit,
            End::MemoryLimit => Verdict::MemoryLimit,
            End::OutputLimit | End::ScratchLimit => Verdict::OutputLimit,
            End::NotStarted(_) | End::Stopped => Verdict::JudgeError,
        };
        Ok(Trial { verdict, outcome, transcript, ruling, allowance })
    }

    fn attempt_reference(&self, reference: &Standby, test: &Test) -> Result<Trial, Trouble> {
        reference
            .lend(&self.toolbox, |runner| self.attempt(runner, test, self.reference_allowance()))
    }

    /// Whether the reference runs, and gets a wrong answer.
    pub fn fails_reference(&self, test: &Test) -> bool {
        self.reference.as_ref().is_some_and(|reference| {
            self.attempt_reference(reference, test)
                .is_ok_and(|trial| trial.verdict == Verdict::WrongAnswer)
        })
    }

    fn checker_accepts_the_answer(&self, test: &Test) -> bool {
        let (Some(checker), None) = (&self.checker, &self.interactor) else { return false };
        let arguments = &self.problem.groups[test.group].checker_arguments;
        checker.check(&self.toolbox, test, &test.answer, arguments).is_ok_and(|it| it.is_right)
    }

    /// Fails if the checker or the interactor does not accept the reference on this test.
    pub fn vouch_for(&self, test: &Test) -> Result<(), Trouble> {
        let referee = self.checker.as_ref().or(self.interactor.as_ref());
        let Some((reference, referee)) = self.reference.as_ref().zip(referee) else {
            return Ok(());
        };
        let ask = || {
            let trial = self.attempt_reference(reference, test)?;
            if let Some(failure) = trial.referee_failure() {
                return Err(failure);
            }
            let said = || trial.exhibit(&self.problem, &reference.source, test).message;
            match trial.verdict {
                Verdict::Accepted => Ok(()),
                Verdict::WrongAnswer => Err(Trouble(format!(
                    "{} rejects the reference: {}",
                    referee.standby.role,
                    said()
                ))),
                _ => Err(Trouble(format!(
                    "the reference fails with {}: {}",
                    referee.standby.role,
                    said()
                ))),
            }
        };
        test.soundness.get_or_init(ask).clone()
    }
}

/// Any program can print this, so it only says that the loader is worth asking.
fn seems_to_lack_a_library(outcome: &Outcome) -> bool {
    let said = |words: &str| String::from_utf8_lossy(&outcome.stderr).contains(words);
    matches!(outcome.end, End::Exited(1 | 127))
        && (said("loading shared librar") || said("' not found (required by "))
}

impl Trial {
    fn referee_failure(&self) -> Option<Trouble> {
        self.ruling.as_ref()?.failure.clone()
    }

    /// Fails if the verdict may be the fault of the machine, the toolchain or the problem.
    fn rule_out_trouble(
        &self,
        suite: &Suite,
        program: &Arc<Program>,
        test: &Test,
    ) -> Result<(), Trouble> {
        let source = &program.source;
        if self.verdict == Verdict::JudgeError {
            return Err(Trouble(self.allowance.describe(&self.outcome, &source.language)));
        }
        if self.verdict != Verdict::Accepted
            && self.outcome.end != End::ScratchLimit
            && let Some(withheld) = self.outcome.withheld
        {
            return Err(suite.toolbox.cannot_allow(withheld));
        }
        if seems_to_lack_a_library(&self.outcome)
            && let Some(library) = suite.toolbox.missing_library(program)
        {
            return Err(Trouble(format!(
                "it needs a shared library that this machine lacks: {library}"
            )));
        }
        if let Some(failure) = self.referee_failure()
            && suite.reference.is_none()
            && !suite.checker_accepts_the_answer(test)
        {
            return Err(failure);
        }
        if self.verdict == Verdict::WrongAnswer
            || (self.verdict != Verdict::Accepted && self.transcript.is_some())
        {
            suite.vouch_for(test)?;
        }
        match (&self.outcome.end, &suite.reference) {
            (End::Exited(1..) | End::Signaled(_), _) => suite.toolbox.prove(&source.language),
            (End::CpuLimit, Some(reference)) => {
                // If the reference cannot run at all, the given answers are all there is to go by.
                let limit = self.allowance.time_for(&reference.source.language);
                let run = |runner: &mut Runner| {
                    suite.run(runner, test, suite.reference_allowance(), false)
                };
                let slow = || {
                    let (outcome, _) = reference.lend(&suite.toolbox, run).ok()?;
                    Some(outcome.cpu).filter(|cpu| outcome.succeeded() && *cpu > limit)
                };
                slow().and_then(|_| slow()).map_or(Ok(()), |cpu| {
                    let (cpu, limit) = (text::show_duration(cpu), text::show_duration(limit));
                    Err(Trouble(format!("the reference itself needs {cpu} here, so a limit of {limit} is not fair on this machine; raise `time_limit`")))
                })
            }
            _ => Ok(()),
        }
    }
}
