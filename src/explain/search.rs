//! Looks for the smallest input on which a program fails in the same way. The budget counts
//! runs, not seconds, so the same program gets the same input on any machine.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use crate::input::{self, Format, Input, Oracle};
use crate::judge::{Failure, Suite, Test, Trial, Verdict};
use crate::language::{Allowance, JudgeError, Program, Runner, Source};
use crate::problem::Rung;
use crate::sandbox::End;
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

/// What a program gets on an input that only explains, so that a hang costs little.
pub fn brief_allowance(suite: &Suite, test: &Test) -> Allowance {
    let allowance = suite.problem.allowance(test.answer.len());
    if test.input.len() <= SMALL {
        allowance.with_time(allowance.time.min(BRIEF))
    } else {
        allowance
    }
}

/// An input and how the program failed on it.
pub struct FailingRun {
    pub test: Test,
    pub trial: Trial,
}

impl From<Failure> for FailingRun {
    fn from(Failure { test, trial, .. }: Failure) -> Self {
        Self { test, trial }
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
                trial.observation.end.clone(),
                source
                    .language
                    .errors()
                    .cause(&trial.observation.stderr, source)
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
    /// Whose arguments the checker and the validators get.
    group: usize,
    kind: Kind,
    budget: usize,
    runs_left: usize,
    /// Every failing input so far, so that the result is a run that really happened.
    failing: HashMap<Key, FailingRun>,
    error: Option<JudgeError>,
}

impl<'a> Search<'a> {
    pub fn new(suite: &'a Suite, program: &Arc<Program>, first: &FailingRun) -> Self {
        let (problem, budget) = (&suite.problem, program.source.language.explain_runs);
        // A hand-written test may lie outside its group's limits, so those are not imposed.
        let format = problem.generating_format();
        let kind = Kind::of(&first.trial, &program.source);
        Self {
            suite,
            format,
            runner: Runner::quick(Arc::clone(program)),
            group: first.test.group,
            kind,
            budget,
            runs_left: budget,
            failing: HashMap::new(),
            error: None,
        }
    }

    pub fn smallest(&mut self, first: FailingRun) -> Result<FailingRun, JudgeError> {
        let Some(best) = self.look_below(&first)? else { return Ok(first) };
        if !self.runner.is_quick() {
            return Ok(best);
        }
        // What the quick command found counts only if the command that judges agrees.
        let ordinary = Runner::new(Arc::clone(&self.runner.program));
        let quick = std::mem::replace(&mut self.runner, ordinary);
        let trial = self.run(&best.test)?;
        if self.is_same_kind(&trial) {
            self.runner = quick;
            return Ok(FailingRun { trial, ..best });
        }
        (self.runs_left, self.failing) = (self.budget, HashMap::new());
        Ok(self.look_below(&first)?.unwrap_or(first))
    }

    /// `None` if nothing smaller than `first` was found.
    fn look_below(&mut self, first: &FailingRun) -> Result<Option<FailingRun>, JudgeError> {
        let Some(format) = self.format else {
            return self
                .climb(first)?
                .map_or_else(|| self.smaller_test(first), |found| Ok(Some(found)));
        };
        let inputs_per_rung = (self.budget / RUNS_PER_RUNG_INPUT).max(1);
        let best = str::from_utf8(&first.test.input)
            .ok()
            .and_then(|failing| input::smallest(format, failing, inputs_per_rung, self));
        self.error.take().map_or(Ok(()), Err)?;
        Ok(best.and_then(|best| self.failing.remove(&Key::of(best.text()))))
    }

    /// Finds the first input of a student pack's ladder that fails, trying many in one run
    /// where the format has cases.
    fn climb(&mut self, first: &FailingRun) -> Result<Option<FailingRun>, JudgeError> {
        let problem = &self.suite.problem;
        let (Some(ladder), Some(format)) = (&problem.ladder, &problem.input) else {
            return Ok(None);
        };
        let smaller: Vec<&Rung> =
            ladder.rungs.iter().filter(|rung| rung.input.len() <= first.test.input.len()).collect();
        let per_input = if ladder.joins { format.cases_per_input() } else { 1 };
        let runs = smaller.len().div_ceil(per_input);
        // The smallest are all tried, and the rest as evenly as the budget allows.
        let (each, stride) = (self.budget / 2, runs.div_ceil(self.budget / 3));
        let mut chunks = smaller.chunks(per_input);
        let chosen: Vec<_> = chunks.by_ref().take(each).collect();
        for mut rungs in chosen.into_iter().chain(chunks.step_by(stride.max(1))) {
            let Some(mut found) = self.try_rungs(format, rungs)? else { continue };
            while rungs.len() > 1 {
                let (front, back) = rungs.split_at(rungs.len() / 2);
                (rungs, found) = match self.try_rungs(format, front)? {
                    Some(smaller) => (front, smaller),
                    None if let Some(smaller) = self.try_rungs(format, back)? => (back, smaller),
                    None => break,
                };
            }
            return Ok(Some(found).filter(|found| found.test.input.len() <= first.test.input.len()));
        }
        Ok(None)
    }

    fn try_rungs(
        &mut self,
        format: &Format,
        rungs: &[&Rung],
    ) -> Result<Option<FailingRun>, JudgeError> {
        for Rung { input, answer } in Rung::join(format, rungs) {
            if let Some(failing) = self.failing_on(Test::of_text(&input, &answer, self.group))? {
                return Ok(Some(failing));
            }
        }
        Ok(None)
    }

    /// Where no input may be made up, the author's own are all there is.
    fn smaller_test(&mut self, first: &FailingRun) -> Result<Option<FailingRun>, JudgeError> {
        let suite = self.suite;
        let test = |index| suite.test(index).ok().flatten();
        let is_shown = |index: &usize| !suite.is_concealed(*index);
        let mut sizes: Vec<_> = (0..suite.len())
            .filter(is_shown)
            .filter_map(|index| Some((test(index)?.input.len(), index)))
            .collect();
        sizes.retain(|(bytes, _)| *bytes < first.test.input.len());
        sizes.sort();
        for test in sizes.into_iter().filter_map(|(_, index)| test(index)) {
            if let Some(failing) = self.failing_on(test)? {
                return Ok(Some(failing));
            }
        }
        Ok(None)
    }

    /// `None` too once the budget is spent.
    fn failing_on(&mut self, test: Test) -> Result<Option<FailingRun>, JudgeError> {
        if self.runs_left == 0 {
            return Ok(None);
        }
        let trial = self.run(&test)?;
        Ok((self.is_same_kind(&trial) && self.suite.vouch_for(&test).is_ok())
            .then_some(FailingRun { test, trial }))
    }

    fn run(&mut self, test: &Test) -> Result<Trial, JudgeError> {
        let trial =
            self.suite.attempt(&mut self.runner, test, brief_allowance(self.suite, test))?;
        let cost = if trial.observation.ended_itself() {
            1 + test.input.len() / (4 * SMALL)
        } else {
            self.budget.div_ceil(RUNS_TO_A_LIMIT)
        };
        self.runs_left = self.runs_left.saturating_sub(cost);
        Ok(trial)
    }

    fn is_same_kind(&self, trial: &Trial) -> bool {
        Kind::of(trial, &self.runner.program.source) == self.kind
    }

    /// `None` if a validator rejects the input, or the reference itself fails on it.
    fn make_up(&mut self, input: &str) -> Option<Test> {
        let test = self.suite.make_up(input, self.group);
        let cost = match test {
            Ok(Some(_)) => 0,
            Ok(None) => 1,
            Err(_) => self.budget.div_ceil(RUNS_TO_A_LIMIT),
        };
        self.runs_left = self.runs_left.saturating_sub(cost);
        test.ok().flatten()
    }

    /// What else is worth telling about a counterexample.
    pub fn observations(&mut self, failing_run: &FailingRun) -> Result<Vec<String>, JudgeError> {
        if self.varies(failing_run)? {
            let hint = "the program's output varies between runs on the same input, so this counterexample may not always fail: \
                        look for a variable that is never set, random numbers, or an order that is not fixed";
            return Ok(vec![hint.to_owned()]);
        }
        Ok(self.leaks_between_cases(failing_run)?.into_iter().collect())
    }

    fn varies(&mut self, failing_run: &FailingRun) -> Result<bool, JudgeError> {
        // Only runs of the same command can be compared.
        let mut first = (!self.runner.is_quick()).then(|| failing_run.trial.observation.clone());
        for _ in 0..if failing_run.test.input.len() <= SMALL { STEADINESS_RUNS } else { 2 } {
            let again = self.run(&failing_run.test)?;
            if again.verdict == Verdict::TimeLimit {
                break;
            }
            let first = first.get_or_insert_with(|| again.observation.clone());
            if (&again.observation.end, &*again.observation.stdout) != (&first.end, &*first.stdout)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn leaks_between_cases(
        &mut self,
        failing_run: &FailingRun,
    ) -> Result<Option<String>, JudgeError> {
        let input = self.format.and_then(|format| {
            Some((
                format,
                Input::read(format, String::from_utf8(failing_run.test.input.to_vec()).ok()?)?,
            ))
        });
        let cases = input.map_or(Vec::new(), |(format, input)| input.cases(format));
        if !(2..=8).contains(&cases.len()) {
            return Ok(None);
        }
        let mut answer_lines = 0;
        let lines = |answer: &[u8]| answer.iter().filter(|&&byte| byte == b'\n').count();
        for case in &cases {
            match self.make_up(case) {
                Some(alone) if self.run(&alone)?.verdict == Verdict::Accepted => {
                    answer_lines += lines(&alone.answer)
                }
                _ => return Ok(None),
            }
        }
        // Otherwise the rounds are not independent cases, only parts of one.
        Ok((answer_lines == lines(&failing_run.test.answer)).then(|| {
            format!("it takes these {} cases in one input to fail, and each is right alone: state is not reset between cases, or not all of a case is read", cases.len())
        }))
    }
}

impl Oracle for Search<'_> {
    fn fails(&mut self, input: &str) -> Option<bool> {
        if self.runs_left == 0 || self.error.is_some() {
            return None;
        }
        let Some(test) = self.make_up(input) else { return Some(false) };
        let failing = self.failing_on(test).map_err(|error| self.error = Some(error)).ok()?;
        let Some(failing_run) = failing else { return Some(false) };
        self.failing.insert(Key::of(input), failing_run);
        Some(true)
    }
}
