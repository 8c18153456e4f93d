//! One of a problem's own programs, ready for any worker to run.

use std::sync::{Arc, Mutex, OnceLock};

use crate::language::{BuildError, BuildKind, JudgeError, Program, Runner, Source, Toolbox};
use crate::memo::lock;

/// Built when it is first needed, which may be never.
pub struct ProblemProgram {
    /// As in "the reference".
    pub role: &'static str,
    pub source: Source,
    program: OnceLock<Result<Arc<Program>, JudgeError>>,
    /// Sandboxes that no worker is using.
    idle: Mutex<Vec<Runner>>,
}

impl ProblemProgram {
    pub fn new(role: &'static str, source: &Source) -> Self {
        Self { role, source: source.clone(), program: OnceLock::new(), idle: Mutex::default() }
    }

    pub fn program(&self, toolbox: &Toolbox) -> Result<Arc<Program>, JudgeError> {
        let build =
            || toolbox.build(&self.source, BuildKind::Normal).map_err(BuildError::into_judge_error);
        let explain =
            |error: JudgeError| error.during(format_args!("{} does not build", self.role));
        self.program.get_or_init(|| build().map_err(explain)).clone()
    }

    pub fn lend<T>(
        &self,
        toolbox: &Toolbox,
        work: impl FnOnce(&mut Runner) -> Result<T, JudgeError>,
    ) -> Result<T, JudgeError> {
        let idle = lock(&self.idle).pop();
        let mut runner = idle.map_or_else(|| self.program(toolbox).map(Runner::new), Ok)?;
        let result = work(&mut runner);
        lock(&self.idle).push(runner);
        result
    }
}
