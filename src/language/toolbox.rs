//! What building and running need, shared by all workers.

use std::path::PathBuf;
use std::sync::Arc;

use super::cold::ColdExecutor;
use super::machine::Machine;
use super::{BuildLimits, Executor, Language, Program, Source, Startup};
use crate::error::JudgeError;
use crate::memo::Memo;
use crate::sandbox::{Isolation, Policy, Withheld};
use crate::store::{Key, Store};

type MakeExecutor = dyn Fn(&Arc<Machine>, Arc<Program>, Startup) -> Box<dyn Executor> + Send + Sync;

pub struct Toolbox {
    pub machine: Arc<Machine>,
    pub store: Arc<Store>,
    pub(super) make_executor: Box<MakeExecutor>,
    pub(super) limits: BuildLimits,
    /// The folder of each precompiled header that was asked for, if it could be made.
    pub(super) headers: Memo<Key, Option<PathBuf>>,
    pub(super) versions: Memo<Key, Option<String>>,
    pub(super) probes: Memo<String, Result<(), JudgeError>>,
    /// What was found of each of the course's requirements.
    pub(super) installed: Memo<Key, Result<Key, JudgeError>>,
}

fn cold(machine: &Arc<Machine>, program: Arc<Program>, startup: Startup) -> Box<dyn Executor> {
    let Source { language, additions, .. } = &program.source;
    let command = additions.run_command(language, startup == Startup::Quick);
    Box::new(ColdExecutor::new(Arc::clone(machine), program, command))
}

impl Toolbox {
    pub fn new(policy: Policy, store: Store, limits: BuildLimits) -> Self {
        let store = Arc::new(store);
        Self {
            machine: Arc::new(Machine::new(policy, Arc::clone(&store))),
            store,
            make_executor: Box::new(cold),
            limits,
            headers: Memo::default(),
            versions: Memo::default(),
            probes: Memo::default(),
            installed: Memo::default(),
        }
    }

    pub fn isolation(&self) -> Isolation {
        self.machine.policy.guards.isolation()
    }

    pub fn executor(&self, program: Arc<Program>) -> Box<dyn Executor> {
        self.executor_for(program, Startup::Ordinary)
    }

    pub fn executor_for(&self, program: Arc<Program>, startup: Startup) -> Box<dyn Executor> {
        (self.make_executor)(&self.machine, program, startup)
    }

    /// Starts `command` among the program's files, in place of the program.
    pub fn executor_of(&self, program: Arc<Program>, command: Vec<String>) -> Box<dyn Executor> {
        Box::new(ColdExecutor::new(Arc::clone(&self.machine), program, command))
    }

    /// Covers all that building and running `language` depends on, besides a source. That includes
    /// the isolation, since an unconfined build may have read the answers.
    pub fn key(&self, language: &Language) -> Result<Key, JudgeError> {
        Ok(self
            .machine
            .tools(language)?
            .iter()
            .fold(self.limits.key().and(self.isolation().to_string()), |key, tool| {
                key.and(&tool.identity)
            }))
    }

    /// For a command that failed after the sandbox had withheld something from it.
    pub fn cannot_allow(&self, withheld: Withheld) -> JudgeError {
        JudgeError::Withheld { withheld, level: self.isolation() }
    }
}
