//! One of a problem's own programs, ready for any worker to run.

use std::sync::{Arc, Mutex, OnceLock};

use crate::language::{Flavour, Program, Runner, Source, Toolbox, Trouble, Unbuilt};
use crate::memo::lock;

/// Built when it is first needed, which may be never.
pub struct Standby {
    /// As in "the reference".
    pub role: &'static str,
    pub source: Source,
    program: OnceLock<Result<Arc<Program>, Trouble>>,
    /// Sandboxes that no worker is using.
    idle: Mutex<Vec<Runner>>,
}

impl Standby {
    pub fn new(role: &'static str, source: &Source) -> Self {
        Self { role, source: source.clone(), program: OnceLock::new(), idle: Mutex::default() }
    }

    pub fn program(&self, toolbox: &Toolbox) -> Result<Arc<Program>, Trouble> {
        let build = || toolbox.build(&self.source, Flavour::Normal).map_err(Unbuilt::into_trouble);
        let explain =
            |trouble: Trouble| trouble.during(format_args!("{} does not build", self.role));
        self.program.get_or_init(|| build().map_err(explain)).clone()
    }

    pub fn lend<T>(
        &self,
        toolbox: &Toolbox,
        work: impl FnOnce(&mut Runner) -> Result<T, Trouble>,
    ) -> Result<T, Trouble> {
        let idle = lock(&self.idle).pop();
        let mut runner = idle.map_or_else(|| self.program(toolbox).map(Runner::new), Ok)?;
        let result = work(&mut runner);
        lock(&self.idle).push(runner);
        result
    }
}
