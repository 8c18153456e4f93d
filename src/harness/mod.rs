//! Lowers a case to an invocation, and reads the result back. Each kind of exercise has one harness.

mod interactive;
mod streams;

use std::sync::Arc;

use crate::case::Case;
use crate::language::{Allowance, Executor, JudgeError, Toolbox, Turn};
use crate::problem::Problem;
use crate::referee::Ruling;
use crate::sandbox::{Blob, End, Observation};

pub trait Harness: Send + Sync {
    /// Runs the program once.
    fn run(
        &self,
        executor: &mut dyn Executor,
        case: &Case,
        allowance: Allowance,
        turn: Turn,
    ) -> Result<Run, JudgeError>;
}

/// An observation, and what its harness reads in it.
pub struct Run {
    pub observation: Observation,
    /// How the program ended, leaving out any part that the harness itself had in that.
    pub end: End,
    /// What is to be compared or checked.
    pub answer: Blob,
    /// That of an interactor, if it has decided.
    pub ruling: Option<Ruling>,
    /// Lines from the program start with `> `, and those to it with `< `.
    pub transcript: Option<Vec<u8>>,
}

impl From<Observation> for Run {
    fn from(observation: Observation) -> Self {
        let (end, answer) = (observation.end.clone(), observation.stdout.clone());
        Self { observation, end, answer, ruling: None, transcript: None }
    }
}

pub fn for_problem(problem: &Problem, toolbox: &Arc<Toolbox>) -> Box<dyn Harness> {
    match &problem.interactor {
        Some(interactor) => Box::new(interactive::Interactive::new(interactor, problem, toolbox)),
        None => Box::new(streams::Streams),
    }
}
