//! Calls checkers, interactors and validators, in the Kattis and the testlib conventions.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Test;
use super::standby::Standby;
use crate::input;
use crate::language::{Allowance, Argument, Toolbox, Trouble};
use crate::problem::{self, Problem, Style};
use crate::sandbox::{Blob, End, Outcome};
use crate::text::{self, MIB};

/// Where a testlib interactor writes what the checker is to read.
const INTERACTOR_OUTPUT: &str = "output";

pub struct Referee {
    pub standby: Standby,
    pub allowance: Allowance,
    style: Style,
    arguments: Vec<String>,
}

/// What a checker or an interactor decided.
#[derive(Clone)]
pub struct Ruling {
    pub is_right: bool,
    /// Escaped; it may be empty.
    pub message: String,
    pub credit: Option<Credit>,
}

/// What a right output earns, where that is not simply all that the test is worth.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Credit {
    Share(f64),
    Points(f64),
}

impl Referee {
    pub fn new(role: &'static str, referee: &problem::Referee, problem: &Problem) -> Self {
        let allowance = Allowance {
            time: (problem.time_limit * 5).max(Duration::from_secs(10)),
            memory: problem.memory_limit.max(2048 * MIB),
            output: input::MAX_BYTES,
        };
        Self {
            standby: Standby::new(role, &referee.source),
            allowance,
            style: referee.style,
            arguments: referee.arguments.clone(),
        }
    }

    fn words<'a>(&'a self, more: &'a [String]) -> impl Iterator<Item = Argument<'a>> {
        self.arguments.iter().chain(more).map(|word| Argument::Word(word))
    }

    /// `output` is `None` for an interactor.
    pub fn arguments<'a>(
        &'a self,
        test: &'a Test,
        output: Option<&'a Blob>,
        more: &'a [String],
    ) -> Vec<Argument<'a>> {
        let (input, answer) = (Argument::File(&test.input), Argument::File(&test.answer));
        match self.style {
            Style::Kattis => {
                [input, answer, Argument::Out("")].into_iter().chain(self.words(more)).collect()
            }
            Style::Testlib => {
                let output = output.map_or(Argument::Out(INTERACTOR_OUTPUT), Argument::File);
                [input, output, answer].into_iter().chain(self.words(more)).collect()
            }
        }
    }

    fn run(
        &self,
        toolbox: &Toolbox,
        stdin: &Blob,
        arguments: &[Argument],
    ) -> Result<Outcome, Trouble> {
        self.standby
            .lend(toolbox, |runner| runner.run_with(toolbox, self.allowance, stdin, arguments))
    }

    pub fn check(
        &self,
        toolbox: &Toolbox,
        test: &Test,
        output: &Blob,
        more: &[String],
    ) -> Result<Ruling, Trouble> {
        let stdin = if self.style == Style::Kattis { output.clone() } else { Blob::default() };
        self.ruling(&self.run(toolbox, &stdin, &self.arguments(test, Some(output), more))?)
    }

    /// Why the input is not valid, if it is not.
    pub fn validate(
        &self,
        toolbox: &Toolbox,
        input: &Blob,
        more: &[String],
    ) -> Result<Option<String>, Trouble> {
        let outcome = self.run(toolbox, input, &self.words(more).collect::<Vec<_>>())?;
        match (self.style, &outcome.end) {
            (Style::Kattis, End::Exited(42)) | (Style::Testlib, End::Exited(0)) => Ok(None),
            (Style::Kattis, End::Exited(0)) => Ok(Some("it ended with exit code 0, but 42 means valid; for a validator in which 0 does, set `style = \"testlib\"`".to_owned())),
            // Many reject an input by failing an assertion.
            (_, End::Exited(_) | End::Signaled(_)) => Ok(Some(self.account(&outcome))),
            _ => Err(self.failure(&outcome)),
        }
    }

    pub fn ruling(&self, outcome: &Outcome) -> Result<Ruling, Trouble> {
        let file = |name: &str| {
            outcome.handed_back.get(name).filter(|content| !content.trim_ascii().is_empty())
        };
        let said = file("teammessage.txt").or(file("judgemessage.txt")).unwrap_or(&outcome.stderr);
        let message = one_line(said);
        let ruling = |is_right, credit| {
            Ok(Ruling { is_right, message: without_verdict(&message).to_owned(), credit })
        };
        let number = |text: &[u8], most: f64| {
            let word = str::from_utf8(text).ok().and_then(|text| text.split_whitespace().next());
            word.and_then(|word| word.parse().ok())
                .filter(|number| (0.0..=most).contains(number))
                .ok_or_else(|| {
                    let range = if most == 1.0 { "from 0 to 1" } else { "of 0 or more" };
                    Trouble(format!(
                        "{} gave the score `{}`, which is not a number {range}",
                        self.standby.role,
                        one_line(text)
                    ))
                })
        };
        match (self.style, &outcome.end) {
            (Style::Kattis, End::Exited(42)) => {
                match (file("score_multiplier.txt"), file("score.txt")) {
                    (Some(share), _) => ruling(true, Some(Credit::Share(number(share, 1.0)?))),
                    (_, Some(points)) => {
                        ruling(true, Some(Credit::Points(number(points, f64::MAX)?)))
                    }
                    _ => ruling(true, None),
                }
            }
            (Style::Testlib, End::Exited(0)) => ruling(true, None),
            (Style::Kattis, End::Exited(43)) => ruling(false, None),
            (Style::Testlib, End::Exited(1 | 2 | 4 | 8)) if !self.crashed(outcome) => {
                ruling(false, None)
            }
            (Style::Testlib, End::Exited(7)) => {
                let share = number(message.trim_start_matches("points").as_bytes(), 1.0)?;
                ruling(share > 0.0, Some(Credit::Share(share)))
            }
            _ => Err(self.failure(outcome)),
        }
    }

    /// What a testlib interactor left for the checker.
    pub fn handed_on(outcome: &Outcome) -> Blob {
        outcome.handed_back.get(INTERACTOR_OUTPUT).unwrap_or_default().to_vec().into()
    }

    /// An uncaught exception ends with exit code 1, which to testlib is a wrong answer.
    fn crashed(&self, outcome: &Outcome) -> bool {
        let source = &self.standby.source;
        let cause = source.language.errors().cause(&outcome.stderr, source);
        cause.is_some_and(|cause| cause.location.is_some())
    }

    fn account(&self, outcome: &Outcome) -> String {
        let source = &self.standby.source;
        let stderr = source.in_own_names(&outcome.stderr);
        let lines: Vec<&str> =
            stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let said = text::clip(&lines[lines.len().saturating_sub(4)..].join(" / "), 500);
        let end = self
            .allowance
            .describe(&Outcome { stderr: Vec::new(), ..outcome.clone() }, &source.language);
        let said = if said.is_empty() { one_line(&outcome.stdout) } else { said };
        if said.is_empty() { end } else { format!("{end}: {said}") }
    }

    pub fn failure(&self, outcome: &Outcome) -> Trouble {
        let advice = match (self.style, &outcome.end) {
            (Style::Kattis, End::Exited(0)) => {
                "; it must end with 42 or 43, unless `style = \"testlib\"` is set"
            }
            (Style::Testlib, End::Exited(42 | 43)) => "; for that code, set `style = \"kattis\"`",
            _ => "",
        };
        Trouble(format!("{} failed: {}{advice}", self.standby.role, self.account(outcome)))
    }
}

fn one_line(said: &[u8]) -> String {
    let said = text::lossless(&said[..said.len().min(4096)]);
    let lines: Vec<String> =
        said.lines().map(str::trim).filter(|line| !line.is_empty()).map(text::escape).collect();
    text::clip(&lines.join(" / "), 300)
}

/// testlib starts each message with its verdict.
fn without_verdict(message: &str) -> &str {
    ["wrong answer ", "wrong output format "]
        .iter()
        .find_map(|verdict| message.strip_prefix(verdict))
        .unwrap_or(message)
}
