//! A problem's tests, each made once, when it is first needed, and shared by all workers.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::plan::{self, Origin, Planned};
use super::reference::Reference;
use crate::language::{Toolbox, Trouble};
use crate::problem::{self, Problem};
use crate::sandbox::{Blob, Outcome};
use crate::text;

/// How far a worker that would wait for a test looks for another to make meanwhile.
const LOOK_AHEAD: usize = 8;

pub struct Test {
    pub input: Blob,
    pub input_bytes: usize,
    pub answer: Vec<u8>,
}

pub struct Suite {
    pub problem: Problem,
    pub toolbox: Arc<Toolbox>,
    pub seed: u64,
    /// Made when a submission needs judging, which with a warm cache may be never.
    slots: OnceLock<Vec<Slot>>,
    reference: Reference,
}

struct Slot {
    planned: Planned,
    claimed: AtomicBool,
    test: OnceLock<Result<Option<Test>, Trouble>>,
}

impl From<Planned> for Slot {
    fn from(planned: Planned) -> Self {
        Self { planned, claimed: AtomicBool::new(false), test: OnceLock::new() }
    }
}

impl Suite {
    pub fn new(problem: Problem, toolbox: Arc<Toolbox>, seed: u64) -> Self {
        Self { problem, toolbox, seed, slots: OnceLock::new(), reference: Reference::default() }
    }

    /// A suite of the one input that a student supplied.
    pub fn of_input(problem: Problem, toolbox: Arc<Toolbox>, input: Vec<u8>) -> Self {
        let planned = Planned {
            name: "input".to_owned(),
            group: problem.groups.len() - 1,
            origin: Origin::Given(input),
        };
        Self { slots: OnceLock::from(vec![planned.into()]), ..Self::new(problem, toolbox, 0) }
    }

    fn slots(&self) -> &[Slot] {
        self.slots.get_or_init(|| {
            plan::plan(&self.problem, self.seed).into_iter().map(Slot::from).collect()
        })
    }

    pub fn len(&self) -> usize {
        self.slots().len()
    }

    pub fn planned(&self, index: usize) -> &Planned {
        &self.slots()[index].planned
    }

    /// `None` if the rules leave no room for that test.
    pub fn test(&self, index: usize) -> Result<Option<&Test>, Trouble> {
        let slots = self.slots();
        let wanted = &slots[index];
        for slot in slots[index..].iter().take(LOOK_AHEAD) {
            if wanted.test.get().is_none() && !slot.claimed.swap(true, Ordering::Relaxed) {
                self.make(slot);
            }
        }
        self.make(wanted).as_ref().map(Option::as_ref).map_err(Trouble::clone)
    }

    fn make<'a>(&self, slot: &'a Slot) -> &'a Result<Option<Test>, Trouble> {
        let planned = &slot.planned;
        let make = || {
            let Some(bytes) = planned.input(&self.problem, self.seed, &self.toolbox)? else {
                return Ok(None);
            };
            let (input, input_bytes) = (Blob::new(&bytes)?, bytes.len());
            let answer = match planned.origin {
                Origin::Fixed(index) if let Some(path) = &self.problem.fixed[index].answer => {
                    drop(bytes);
                    self.given_answer(path, &input)?
                }
                _ => self.answer(planned, &input, bytes)?,
            };
            let limit = self.problem.allowance(answer.len()).output;
            if answer.len() as u64 > limit {
                return Err(Trouble(format!(
                    "the answer itself is longer than the output limit of {}",
                    text::show_size(limit)
                )));
            }
            Ok(Some(Test { input, input_bytes, answer }))
        };
        slot.test.get_or_init(|| {
            make().map_err(|trouble: Trouble| trouble.during(format_args!("test {}", planned.name)))
        })
    }

    /// An empty file is more often a failed export than an answer, and would fail the whole class.
    fn given_answer(&self, path: &Path, input: &Blob) -> Result<Vec<u8>, Trouble> {
        let answer = problem::read_data(path).map_err(|bad| Trouble(bad.to_string()))?;
        if answer.is_empty()
            && self.run_reference(input).is_ok_and(|run| !run.stdout.trim_ascii().is_empty())
        {
            return Err(Trouble(format!(
                "{} is empty, but the reference prints an answer; fill it in or delete it",
                text::escape_path(path)
            )));
        }
        Ok(answer)
    }

    fn answer(&self, planned: &Planned, input: &Blob, bytes: Vec<u8>) -> Result<Vec<u8>, Trouble> {
        let key = self.reference.answer_key(&self.problem, &self.toolbox, &bytes)?;
        if let Some(answer) = self.toolbox.store.get(key) {
            return Ok(answer);
        }
        // Grades rest on a generated input being valid, so that is checked before its first use.
        if let (Origin::Declared(_), Some(format)) =
            (&planned.origin, &self.problem.groups[planned.group].input)
            && let Err(mistake) = format.validate(&String::from_utf8_lossy(&bytes))
        {
            return Err(Trouble(format!(
                "the layout can be read in two ways: {}",
                text::escape(mistake.message)
            )));
        }
        drop(bytes);
        let answer = self.run_reference(input)?.stdout;
        self.toolbox.store.put(key, &answer);
        Ok(answer)
    }

    /// Runs the reference on any input, without the cache.
    pub fn run_reference(&self, input: &Blob) -> Result<Outcome, Trouble> {
        self.reference.run(&self.problem, &self.toolbox, input)
    }
}
