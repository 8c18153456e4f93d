//! Looks for the smallest input on which a program fails in the same way. The budget counts
//! runs, not seconds, so the same program gets the same input on any machine.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use crate::input::{self, Format, Input, Oracle};
use crate::judge::{Failure, Suite, Test, Trial, Verdict};
use crate::language::{Program, Runner, Source, Trouble};
use crate::sandbox::{Blob, End};
use crate::store::Key;

/// An input of at most this many bytes is small: it gets [`BRIEF`] in place of the time limit.
pub const SMALL: usize = 16 << 10;
const BRIEF: Duration = Duration::from_millis(150);

/// A run that ends at a limit is charged this share of the whole budget.
const RUNS_TO_A_LIMIT: usize = 20;

/// The ladder has ten rungs, and may use about a third of the budget.
const RUNS_PER_RUNG_INPUT: usize = 32;

/// How often a counterexample is run again to see whether its output varies.
const STEADINESS_RUNS: usize = 6;

/// An input and how the program failed on it.
pub struct Specimen {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub trial: Trial,
}

impl Specimen {
    pub fn of_test(test: &Test, trial: Trial) -> Result<Self, Trouble> {
        Ok(Self { input: test.input.read()?, answer: test.answer.clone(), trial })
    }
}

/// What must stay the same while an input shrinks, so that one fault is not traded for another.
#[derive(PartialEq)]
enum Kind {
    Crash(End, Option<String>),
    Other(Verdict),
}

impl Kind {
    fn of(trial: &Trial, source: &Source) -> Kind {
        match trial.verdict {
            Verdict::RuntimeError => Kind::Crash(
                trial.outcome.end.clone(),
                source
                    .language
                    .errors()
                    .cause(&trial.outcome.stderr, source)
                    .map(|cause| cause.kind),
            ),
            verdict => Kind::Other(verdict),
        }
    }
}

pub struct Search<'a> {
    suite: &'a Suite,
    format: Option<&'a Format>,
    runner: Runner,
    kind: Kind,
    budget: usize,
    runs_left: usize,
    /// Every failing input so far, so that the result is a run that really happened.
    failing: HashMap<Key, Specimen>,
    trouble: Option<Trouble>,
}

impl<'a> Search<'a> {
    pub fn new(suite: &'a Suite, program: &Arc<Program>, failure: &Failure) -> Self {
        let (problem, budget) = (&suite.problem, program.source.language.explain_runs);
        // A hand-written test may lie outside its group's limits, so those are not imposed.
        let format = problem.input.as_ref().filter(|_| problem.generates);
        let kind = Kind::of(&failure.trial, &program.source);
        Self {
            suite,
            format,
            runner: Runner::quick(Arc::clone(program)),
            kind,
            budget,
            runs_left: budget,
            failing: HashMap::new(),
            trouble: None,
        }
    }

    pub fn smallest(&mut self, first: Specimen) -> Result<Specimen, Trouble> {
        let Some(best) = self.look_below(&first)? else { return Ok(first) };
        if !self.runner.is_quick() {
            return Ok(best);
        }
        // What the quick command found counts only if the command that judges agrees.
        let ordinary = Runner::new(Arc::clone(&self.runner.program));
        let quick = std::mem::replace(&mut self.runner, ordinary);
        let trial = self.run(&Blob::new(&best.input)?, best.input.len(), &best.answer)?;
        if self.is_same_kind(&trial) {
            self.runner = quick;
            return Ok(Specimen { trial, ..best });
        }
        (self.runs_left, self.failing) = (self.budget, HashMap::new());
        Ok(self.look_below(&first)?.unwrap_or(first))
    }

    /// `None` if nothing smaller than `first` was found.
    fn look_below(&mut self, first: &Specimen) -> Result<Option<Specimen>, Trouble> {
        let Some(format) = self.format else { return self.smaller_test(first) };
        let inputs_per_rung = (self.budget / RUNS_PER_RUNG_INPUT).max(1);
        let best = str::from_utf8(&first.input)
            .ok()
            .and_then(|failing| input::smallest(format, failing, inputs_per_rung, self));
        self.trouble.take().map_or(Ok(()), Err)?;
        Ok(best.and_then(|best| self.failing.remove(&Key::of(best.text()))))
    }

    /// Where no input may be made up, the author's own are all there is.
    fn smaller_test(&mut self, first: &Specimen) -> Result<Option<Specimen>, Trouble> {
        let tests = (0..self.suite.len()).filter_map(|index| self.suite.test(index).ok().flatten());
        let mut smaller: Vec<&Test> =
            tests.filter(|test| test.input_bytes < first.input.len()).collect();
        smaller.sort_by_key(|test| test.input_bytes);
        for test in smaller {
            if self.runs_left == 0 {
                break;
            }
            let trial = self.run(&test.input, test.input_bytes, &test.answer)?;
            if self.is_same_kind(&trial) {
                return Specimen::of_test(test, trial).map(Some);
            }
        }
        Ok(None)
    }

    fn run(&mut self, input: &Blob, input_bytes: usize, answer: &[u8]) -> Result<Trial, Trouble> {
        let mut allowance = self.suite.problem.allowance(answer.len());
        if input_bytes <= SMALL {
            allowance.time = allowance.time.min(BRIEF);
        }
        let outcome = self.runner.run(&self.suite.toolbox, allowance, input)?;

        let cost = if outcome.ended_itself() {
            1 + input_bytes / (4 * SMALL)
        } else {
            self.budget.div_ceil(RUNS_TO_A_LIMIT)
        };
        self.runs_left = self.runs_left.saturating_sub(cost);
        Ok(Trial::new(&self.suite.problem, outcome, allowance, answer))
    }

    fn is_same_kind(&self, trial: &Trial) -> bool {
        Kind::of(trial, &self.runner.program.source) == self.kind
    }

    /// `None` if the reference itself fails on the input.
    fn try_input(&mut self, input: &str) -> Result<Option<Specimen>, Trouble> {
        let blob = Blob::new(input.as_bytes())?;
        let Ok(reference) = self.suite.run_reference(&blob) else {
            self.runs_left = self.runs_left.saturating_sub(self.budget.div_ceil(RUNS_TO_A_LIMIT));
            return Ok(None);
        };
        let trial = self.run(&blob, input.len(), &reference.stdout)?;
        Ok(Some(Specimen { input: input.into(), answer: reference.stdout, trial }))
    }

    /// What else is worth telling about a counterexample.
    pub fn observations(&mut self, specimen: &Specimen) -> Result<Vec<String>, Trouble> {
        if self.varies(specimen)? {
            let hint = "the program's output varies between runs on the same input, so this counterexample may not always fail: \
                        look for a variable that is never set, random numbers, or an order that is not fixed";
            return Ok(vec![hint.to_owned()]);
        }
        Ok(self.leaks_between_cases(specimen)?.into_iter().collect())
    }

    fn varies(&mut self, specimen: &Specimen) -> Result<bool, Trouble> {
        let blob = Blob::new(&specimen.input)?;
        // Only runs of the same command can be compared.
        let mut first = (!self.runner.is_quick()).then(|| specimen.trial.outcome.clone());
        for _ in 0..if specimen.input.len() <= SMALL { STEADINESS_RUNS } else { 2 } {
            let again = self.run(&blob, specimen.input.len(), &specimen.answer)?;
            if again.verdict == Verdict::TimeLimit {
                break;
            }
            let first = first.get_or_insert_with(|| again.outcome.clone());
            if (&again.outcome.end, &again.outcome.stdout) != (&first.end, &first.stdout) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn leaks_between_cases(&mut self, specimen: &Specimen) -> Result<Option<String>, Trouble> {
        let input = self.format.and_then(|format| {
            Some((format, Input::read(format, String::from_utf8(specimen.input.clone()).ok()?)?))
        });
        let cases = input.map_or(Vec::new(), |(format, input)| input.cases(format));
        if !(2..=8).contains(&cases.len()) {
            return Ok(None);
        }
        let mut answer_lines = 0;
        let lines = |answer: &[u8]| answer.iter().filter(|&&byte| byte == b'\n').count();
        for case in &cases {
            match self.try_input(case)? {
                Some(alone) if alone.trial.verdict == Verdict::Accepted => {
                    answer_lines += lines(&alone.answer)
                }
                _ => return Ok(None),
            }
        }
        // Otherwise the rounds are not independent cases, only parts of one.
        Ok((answer_lines == lines(&specimen.answer)).then(|| {
            format!("it takes these {} cases in one input to fail, and each is right alone: state is not reset between cases, or not all of a case is read", cases.len())
        }))
    }
}

impl Oracle for Search<'_> {
    fn fails(&mut self, input: &str) -> Option<bool> {
        if self.runs_left == 0 || self.trouble.is_some() {
            return None;
        }
        let specimen =
            self.try_input(input).map_err(|trouble| self.trouble = Some(trouble)).ok()?;
        let Some(specimen) = specimen.filter(|specimen| self.is_same_kind(&specimen.trial)) else {
            return Some(false);
        };
        self.failing.insert(Key::of(input), specimen);
        Some(true)
    }
}
