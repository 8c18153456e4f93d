//! Gets answers from a problem's reference solver.

use std::sync::{Arc, Mutex, OnceLock};

use crate::input;
use crate::language::{Allowance, Flavour, Program, Runner, Toolbox, Trouble, Unbuilt};
use crate::memo::lock;
use crate::problem::Problem;
use crate::sandbox::{Blob, Outcome};
use crate::store::Key;
use crate::text::MIB;

/// A plain, slow reference still gives right answers, so it gets this many times the time limit.
const PATIENCE: u32 = 10;

/// Built when the first answer is needed, which may be never.
#[derive(Default)]
pub struct Reference {
    program: OnceLock<Result<Arc<Program>, Trouble>>,
    /// Sandboxes that no worker is using.
    idle: Mutex<Vec<Runner>>,
}

impl Reference {
    fn program(&self, problem: &Problem, toolbox: &Toolbox) -> Result<Arc<Program>, Trouble> {
        let build =
            || toolbox.build(&problem.reference, Flavour::Normal).map_err(Unbuilt::into_trouble);
        self.program
            .get_or_init(|| {
                build().map_err(|trouble| trouble.during("the reference does not build"))
            })
            .clone()
    }

    /// A run that succeeded.
    pub fn run(
        &self,
        problem: &Problem,
        toolbox: &Toolbox,
        input: &Blob,
    ) -> Result<Outcome, Trouble> {
        let idle = lock(&self.idle).pop();
        let mut runner =
            idle.map_or_else(|| self.program(problem, toolbox).map(Runner::new), Ok)?;
        let allowance = Allowance {
            time: problem.time_limit * PATIENCE,
            memory: problem.memory_limit.max(1024 * MIB),
            output: input::MAX_BYTES,
        };
        let outcome = runner.run(toolbox, allowance, input)?;
        lock(&self.idle).push(runner);
        if !outcome.succeeded() {
            return Err(Trouble(allowance.describe(&outcome, &problem.reference.language))
                .during("the reference failed"));
        }
        Ok(outcome)
    }

    /// Where the cache keeps the answer to this input.
    pub fn answer_key(
        &self,
        problem: &Problem,
        toolbox: &Toolbox,
        input: &[u8],
    ) -> Result<Key, Trouble> {
        Ok(self.program(problem, toolbox)?.key.and("answer").and(input))
    }
}
