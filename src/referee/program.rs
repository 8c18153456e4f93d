//! One of a problem's own programs, ready for any worker to run.

use std::sync::{Arc, Mutex, OnceLock};

use crate::error::JudgeError;
use crate::language::{
    BuildError, BuildKind, Executor, Invocation, Program, Source, Startup, Toolbox,
};
use crate::memo::lock;
use crate::sandbox::Observation;

/// Built when it is first needed, which may be never.
pub struct ProblemProgram {
    /// As in "the reference".
    pub role: &'static str,
    pub source: Source,
    pub toolbox: Arc<Toolbox>,
    built: OnceLock<Result<Arc<Program>, JudgeError>>,
    /// Those that no worker is using.
    idle: Mutex<Vec<Box<dyn Executor>>>,
}

impl ProblemProgram {
    pub fn new(role: &'static str, source: &Source, toolbox: &Arc<Toolbox>) -> Self {
        Self {
            role,
            source: source.clone(),
            toolbox: Arc::clone(toolbox),
            built: OnceLock::new(),
            idle: Mutex::default(),
        }
    }

    pub fn built(&self) -> Result<Arc<Program>, JudgeError> {
        let explain = |error: BuildError| {
            error.into_judge_error().during(format_args!("{} does not build", self.role))
        };
        let build = || self.toolbox.build(&self.source, BuildKind::Normal).map_err(explain);
        self.built.get_or_init(build).clone()
    }

    pub fn with_executor<T>(
        &self,
        work: impl FnOnce(&mut dyn Executor) -> Result<T, JudgeError>,
    ) -> Result<T, JudgeError> {
        let idle = lock(&self.idle).pop();
        let mut executor = match idle {
            Some(executor) => executor,
            None => self.toolbox.executor_for(self.built()?, Startup::Warm),
        };
        let result = work(&mut *executor);
        lock(&self.idle).push(executor);
        result
    }

    pub fn execute(&self, invocation: Invocation) -> Result<Observation, JudgeError> {
        self.with_executor(|executor| executor.execute(invocation))
    }
}
