//! The harness of a program that reads standard input and prints its answer.

use super::{Harness, Run};
use crate::case::Case;
use crate::language::{Allowance, Executor, Invocation, JudgeError, Turn};

pub struct Streams;

impl Harness for Streams {
    fn run(
        &self,
        executor: &mut dyn Executor,
        case: &Case,
        allowance: Allowance,
        turn: Turn,
    ) -> Result<Run, JudgeError> {
        let invocation = Invocation { turn, ..Invocation::new(&case.given.stdin, allowance) };
        executor.execute(invocation).map(Run::from)
    }
}
