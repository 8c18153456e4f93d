//! One program on one input: the only place where a run becomes a verdict.

use std::sync::Arc;

use super::dialogue::{self, Dialogue};
use super::program::ProblemProgram;
use super::referee::Ruling;
use super::{Suite, Test, Verdict};
use crate::language::{Allowance, JudgeError, Program, Runner};
use crate::sandbox::{End, Observation, Streams};
use crate::text;

/// A busy machine can make a program's CPU time this many times longer. A run that ends within
/// that is near the limit, and is repeated with nothing else running.
pub const NEAR: f64 = 1.5;
const REPEATS: usize = 2;

const SIGKILL: i32 = 9;

pub struct Trial {
    pub verdict: Verdict,
    pub observation: Observation,
    pub transcript: Option<Vec<u8>>,
    pub(super) ruling: Option<Ruling>,
    pub(super) allowance: Allowance,
}

/// A run that counts towards a grade.
pub fn judge(suite: &Suite, runner: &mut Runner, test: &Test) -> Result<Trial, JudgeError> {
    let allowance = suite.problem.allowance(test.answer.len());
    let lenient = allowance.with_time(allowance.time.mul_f64(NEAR));
    let limit = allowance.time_for(&runner.program.source.language);
    let is_near = |observation: &Observation| observation.cpu > limit && observation.ended_itself();
    // The system's own out-of-memory killer also sends SIGKILL.
    let is_doubtful = |observation: &Observation| {
        observation.end == End::Signaled(SIGKILL) || is_near(observation)
    };

    let (mut observation, mut dialogue) = suite.run(runner, test, lenient, false)?;
    for _ in 0..REPEATS {
        if is_doubtful(&observation) {
            (observation, dialogue) = suite.run(runner, test, lenient, true)?;
        }
    }
    let is_rejected =
        dialogue.iter().flat_map(|dialogue| &dialogue.ruling).any(|ruling| !ruling.is_right);
    if is_near(&observation) && !is_rejected {
        observation.end = End::CpuLimit;
    }
    let trial = suite.decide(observation, dialogue, allowance, test)?;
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
    ) -> Result<Trial, JudgeError> {
        let (observation, dialogue) = self.run(runner, test, allowance, false)?;
        self.decide(observation, dialogue, allowance, test)
    }

    fn run(
        &self,
        runner: &mut Runner,
        test: &Test,
        allowance: Allowance,
        is_alone: bool,
    ) -> Result<(Observation, Option<Dialogue>), JudgeError> {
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
        referee.program.lend(toolbox, |interactor| {
            let talk = || {
                dialogue::converse(
                    toolbox,
                    (runner, allowance),
                    (interactor, referee),
                    test,
                    arguments,
                )
            };
            toolbox
                .take_turn(is_alone, talk)
                .map(|(observation, dialogue)| (observation, Some(dialogue)))
        })
    }

    fn decide(
        &self,
        mut observation: Observation,
        dialogue: Option<Dialogue>,
        allowance: Allowance,
        test: &Test,
    ) -> Result<Trial, JudgeError> {
        // Printing without end is one fault, whichever limit a language's speed reaches first.
        if observation.end == End::CpuLimit
            && observation.stdout.len() > 4 * test.answer.len() + (64 << 10)
        {
            observation.end = End::OutputLimit;
        }
        let (mut ruling, output, transcript) = match dialogue {
            Some(dialogue) => (dialogue.ruling, dialogue.handed_on, Some(dialogue.transcript)),
            None => (None, observation.stdout.clone(), None),
        };
        if let Some(checker) = &self.checker
            && observation.succeeded()
            && ruling.as_ref().is_none_or(|ruling| ruling.is_right)
        {
            let arguments = &self.problem.groups[test.group].checker_arguments;
            ruling = Some(checker.check(&self.toolbox, test, &output, arguments)?.after(ruling));
        }
        let matches = || test.accepts(&self.problem.comparison, &output);
        let verdict = match observation.end {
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
        Ok(Trial { verdict, observation, transcript, ruling, allowance })
    }

    fn attempt_reference(
        &self,
        reference: &ProblemProgram,
        test: &Test,
    ) -> Result<Trial, JudgeError> {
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
    pub fn vouch_for(&self, test: &Test) -> Result<(), JudgeError> {
        let referee = self.checker.as_ref().or(self.interactor.as_ref());
        let Some((reference, referee)) = self.reference.as_ref().zip(referee) else {
            return Ok(());
        };
        let ask = || {
            let trial = self.attempt_reference(reference, test)?;
            if let Some(failure) = trial.referee_failure() {
                return Err(failure);
            }
            let said = || trial.run_summary(&self.problem, &reference.source, test).message;
            match trial.verdict {
                Verdict::Accepted => Ok(()),
                Verdict::WrongAnswer => Err(JudgeError(format!(
                    "{} rejects the reference: {}",
                    referee.program.role,
                    said()
                ))),
                _ => Err(JudgeError(format!(
                    "the reference fails with {}: {}",
                    referee.program.role,
                    said()
                ))),
            }
        };
        test.soundness.get_or_init(ask).clone()
    }
}

/// Any program can print this, so it only says that the loader is worth asking.
fn seems_to_lack_a_library(observation: &Observation) -> bool {
    let said = |words: &str| String::from_utf8_lossy(&observation.stderr).contains(words);
    matches!(observation.end, End::Exited(1 | 127))
        && (said("loading shared librar") || said("' not found (required by "))
}

impl Trial {
    fn referee_failure(&self) -> Option<JudgeError> {
        self.ruling.as_ref()?.failure.clone()
    }

    /// Fails if the verdict may be the fault of the machine, the toolchain or the problem.
    fn rule_out_trouble(
        &self,
        suite: &Suite,
        program: &Arc<Program>,
        test: &Test,
    ) -> Result<(), JudgeError> {
        let source = &program.source;
        if self.verdict == Verdict::JudgeError {
            return Err(JudgeError(self.allowance.describe(&self.observation, &source.language)));
        }
        if self.verdict != Verdict::Accepted
            && self.observation.end != End::ScratchLimit
            && let Some(withheld) = self.observation.withheld
        {
            return Err(suite.toolbox.cannot_allow(withheld));
        }
        if seems_to_lack_a_library(&self.observation)
            && let Some(library) = suite.toolbox.missing_library(program)
        {
            return Err(JudgeError(format!(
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
        match (&self.observation.end, &suite.reference) {
            (End::Exited(1..) | End::Signaled(_), _) => suite.toolbox.prove(&source.language),
            (End::CpuLimit, Some(reference)) => {
                // If the reference cannot run at all, the given answers are all there is to go by.
                let limit = self.allowance.time_for(&reference.source.language);
                let run = |runner: &mut Runner| {
                    suite.run(runner, test, suite.reference_allowance(), false)
                };
                let slow = || {
                    let (observation, _) = reference.lend(&suite.toolbox, run).ok()?;
                    Some(observation.cpu).filter(|cpu| observation.succeeded() && *cpu > limit)
                };
                slow().and_then(|_| slow()).map_or(Ok(()), |cpu| {
                    let (cpu, limit) = (text::show_duration(cpu), text::show_duration(limit));
                    Err(JudgeError(format!("the reference itself needs {cpu} here, so a limit of {limit} is not fair on this machine; raise `time_limit`")))
                })
            }
            _ => Ok(()),
        }
    }
}
