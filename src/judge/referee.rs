//! Calls checkers, interactors and validators, in the Kattis and the testlib conventions.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Test;
use super::standby::Standby;
use super::testlib::{self, Decision};
use crate::input;
use crate::language::{Allowance, Argument, Toolbox, Trouble};
use crate::problem::{self, Problem, RefereeRules, Style};
use crate::sandbox::{Blob, End, Outcome};
use crate::text::{self, MIB};

/// Where a testlib interactor writes what the checker is to read.
const INTERACTOR_OUTPUT: &str = "output";

pub struct Referee {
    pub standby: Standby,
    pub allowance: Allowance,
    rules: RefereeRules,
    /// The reader is the problem's author.
    is_revealed: bool,
}

/// What a checker or an interactor decided.
#[derive(Clone)]
pub struct Ruling {
    pub is_right: bool,
    /// Escaped; it may be empty.
    pub message: String,
    pub credit: Option<Credit>,
    /// It crashed or hung instead. That stands as a rejection only if it accepts a right output.
    pub failure: Option<Trouble>,
}

impl Ruling {
    /// A checker that reads what an interactor left keeps the interactor's score, unless it gives one.
    pub fn after(self, interactor: Option<Ruling>) -> Ruling {
        Ruling { credit: self.credit.or(interactor.and_then(|ruling| ruling.credit)), ..self }
    }
}

/// What a right output earns, where that is not simply all that the test is worth.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Credit {
    Share(f64),
    Points(f64),
}

impl Referee {
    pub fn new(role: &'static str, referee: &problem::Referee, problem: &Problem) -> Self {
        let rules = &referee.rules;
        let allowance = Allowance {
            time: rules.time_limit.unwrap_or((problem.time_limit * 5).max(Duration::from_secs(10))),
            memory: rules.memory_limit.unwrap_or(problem.memory_limit.max(2048 * MIB)),
            output: input::MAX_BYTES,
        };
        Self {
            standby: Standby::new(role, &referee.source),
            allowance,
            rules: referee.rules.clone(),
            is_revealed: problem.is_revealed,
        }
    }

    fn words<'a>(&'a self, more: &'a [String]) -> impl Iterator<Item = Argument<'a>> {
        self.rules.arguments.iter().chain(more).map(|word| Argument::Word(word))
    }

    /// `output` is `None` for an interactor.
    pub fn arguments<'a>(
        &'a self,
        test: &'a Test,
        output: Option<&'a Blob>,
        more: &'a [String],
    ) -> Vec<Argument<'a>> {
        let (input, answer) = (Argument::File(&test.input), Argument::File(&test.answer));
        match self.rules.style {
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
        let stdin =
            if self.rules.style == Style::Kattis { output.clone() } else { Blob::default() };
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
        match (self.rules.style, &outcome.end) {
            (Style::Kattis, End::Exited(42)) | (Style::Testlib, End::Exited(0)) => Ok(None),
            (Style::Kattis, End::Exited(0)) => Ok(Some("it ended with exit code 0, but 42 means valid; for a validator in which 0 does, set `style = \"testlib\"`".to_owned())),
            // Many reject an input by failing an assertion.
            (_, End::Exited(_) | End::Signaled(_)) => Ok(Some(self.account(&outcome))),
            _ => Err(self.failure(&outcome)),
        }
    }

    pub fn ruling(&self, outcome: &Outcome) -> Result<Ruling, Trouble> {
        let (is_right, credit) = match (self.rules.style, &outcome.end) {
            (Style::Kattis, End::Exited(42)) => (true, self.kattis_credit(outcome)?),
            (Style::Kattis, End::Exited(43)) => (false, None),
            (Style::Testlib, End::Exited(code)) => {
                match testlib::decision(*code, &String::from_utf8_lossy(&outcome.stderr)) {
                    Decision::Right => (true, None),
                    Decision::Wrong => (false, None),
                    Decision::WrongOrCrashed if !self.crashed(outcome) => (false, None),
                    Decision::Score(score, usual) => {
                        let most = self.rules.out_of.unwrap_or(usual);
                        let share = self.score(score.as_bytes(), most)? / most;
                        (share > 0.0, Some(Credit::Share(share)))
                    }
                    _ => return self.ruling_of_a_failure(outcome),
                }
            }
            _ => return self.ruling_of_a_failure(outcome),
        };
        let message = testlib::without_verdict(&self.message(outcome)).to_owned();
        Ok(Ruling { is_right, message, credit, failure: None })
    }

    /// Many crash on an output of the wrong form, which must not earn a program a `JE`.
    fn ruling_of_a_failure(&self, outcome: &Outcome) -> Result<Ruling, Trouble> {
        let failure = self.failure(outcome);
        // With exit code 3, testlib says that the problem's own answer is at fault.
        let blames_the_problem =
            self.rules.style == Style::Testlib && outcome.end == End::Exited(3);
        if blames_the_problem
            || matches!(outcome.end, End::NotStarted(_) | End::Stopped | End::Signaled(9))
        {
            return Err(failure);
        }
        let mut message = format!(
            "{} cannot read this output, though it accepts a right one; check the output's form",
            self.standby.role
        );
        if self.is_revealed {
            message += &format!(" ({failure})");
        }
        Ok(Ruling { is_right: false, message, credit: None, failure: Some(failure) })
    }

    fn message(&self, outcome: &Outcome) -> String {
        let for_team = feedback(outcome, "teammessage.txt");
        let for_judges = feedback(outcome, "judgemessage.txt").unwrap_or(&outcome.stderr);
        match (self.rules.has_private_messages, self.is_revealed) {
            (false, _) => one_line(for_team.unwrap_or(for_judges)),
            (true, false) => one_line(for_team.unwrap_or_default()),
            (true, true) => one_line(&[for_team.unwrap_or_default(), for_judges].join(&b'\n')),
        }
    }

    fn kattis_credit(&self, outcome: &Outcome) -> Result<Option<Credit>, Trouble> {
        if let Some(share) = feedback(outcome, "score_multiplier.txt") {
            return Ok(Some(Credit::Share(self.score(share, 1.0)?)));
        }
        let Some(points) = feedback(outcome, "score.txt") else { return Ok(None) };
        Ok(Some(Credit::Points(self.score(points, f64::MAX)?)))
    }

    /// The number that `said` starts with.
    fn score(&self, said: &[u8], most: f64) -> Result<f64, Trouble> {
        let said = String::from_utf8_lossy(said);
        let word = said.split_whitespace().next().unwrap_or_default();
        if let Ok(score) = word.parse()
            && (0.0..=most).contains(&score)
        {
            return Ok(score);
        }
        let range = match self.rules.style {
            Style::Testlib => {
                format!("from 0 to {most}; `out_of` in problem.toml sets the full score")
            }
            Style::Kattis if most == f64::MAX => "of 0 or more".to_owned(),
            Style::Kattis => format!("from 0 to {most}"),
        };
        Err(Trouble(format!(
            "{} gave the score `{}`, which is not a number {range}",
            self.standby.role,
            one_line(word.as_bytes())
        )))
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
        let advice = match (self.rules.style, &outcome.end) {
            (Style::Kattis, End::Exited(0)) => {
                "; it must end with 42 or 43, unless `style = \"testlib\"` is set"
            }
            (Style::Testlib, End::Exited(42 | 43)) => "; for that code, set `style = \"kattis\"`",
            _ => "",
        };
        if self.rules.has_private_messages && !self.is_revealed {
            return Trouble(format!(
                "{} failed; the instructor can see why with `leastcase check --show-hidden`",
                self.standby.role
            ));
        }
        Trouble(format!("{} failed: {}{advice}", self.standby.role, self.account(outcome)))
    }
}

fn one_line(said: &[u8]) -> String {
    let said = text::lossless(&said[..said.len().min(4096)]);
    let lines: Vec<String> =
        said.lines().map(str::trim).filter(|line| !line.is_empty()).map(text::escape).collect();
    text::clip(&lines.join(" / "), 300)
}

/// A file that a Kattis program left in its folder, unless it is blank.
fn feedback<'a>(outcome: &'a Outcome, name: &str) -> Option<&'a [u8]> {
    outcome.handed_back.get(name).filter(|content| !content.trim_ascii().is_empty())
}
