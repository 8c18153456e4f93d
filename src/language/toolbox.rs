//! Finds a language's tools, and proves that they work.

use std::path::PathBuf;
use std::sync::{Arc, RwLock};
use std::time::Duration;

use super::runner::{Allowance, Runner};
use super::toolchain::{self, Tool};
use super::{BuildError, BuildKind, BuildLimits, JudgeError, Language, Program, Source};
use crate::memo::Memo;
use crate::sandbox::{Blob, Isolation, Policy, Withheld};
use crate::store::{Key, Store};
use crate::text::{self, MIB};

/// For a program that should do next to nothing.
const TRIAL: Allowance =
    Allowance { time: Duration::from_secs(10), memory: 256 * MIB, output: MIB };

/// `None` if the command starts the program itself.
fn tool_name(command: &[String]) -> Option<&String> {
    command.first().filter(|name| !name.starts_with('{'))
}

impl Language {
    /// Whether its tools seem to be there, found without running anything.
    pub fn is_installed(&self) -> bool {
        self.tool_names()
            .all(|name| toolchain::names_of(name).any(|name| which::which(name).is_ok()))
    }

    pub fn tool_names(&self) -> impl Iterator<Item = &String> {
        [&self.build, &self.run].into_iter().filter_map(|command| tool_name(command))
    }
}

/// What building and running need, shared by all workers.
pub struct Toolbox {
    pub policy: Policy,
    pub store: Store,
    pub(super) limits: BuildLimits,
    /// The folder of each precompiled header that was asked for, if it could be made.
    pub(super) headers: Memo<Key, Option<PathBuf>>,
    tools: Memo<String, Option<Tool>>,
    versions: Memo<Key, Option<String>>,
    probes: Memo<String, Result<(), JudgeError>>,
    /// Every run shares it, so that one run can have the machine to itself.
    machine: RwLock<()>,
}

impl Toolbox {
    pub fn new(policy: Policy, store: Store, limits: BuildLimits) -> Self {
        Self {
            policy,
            store,
            limits,
            headers: Memo::default(),
            tools: Memo::default(),
            versions: Memo::default(),
            probes: Memo::default(),
            machine: RwLock::default(),
        }
    }

    /// Runs programs while others may be running. If `is_alone`, it waits until no other program
    /// runs, and keeps the others waiting.
    pub fn take_turn<T>(&self, is_alone: bool, work: impl FnOnce() -> T) -> T {
        let _turn =
            (is_alone.then(|| self.machine.write()), (!is_alone).then(|| self.machine.read()));
        work()
    }

    /// The tool that starts `command`. `None` if the command starts the program itself.
    pub(super) fn tool(
        &self,
        language: &Language,
        command: &[String],
    ) -> Result<Option<Tool>, JudgeError> {
        let Some(name) = tool_name(command) else {
            return Ok(None);
        };
        let missing = || {
            JudgeError(format!(
                "{} needs `{}`, which is not installed or not on the PATH; install it, and try again",
                language.name,
                text::escape(name)
            ))
        };
        self.find(name).map(Some).ok_or_else(missing)
    }

    fn find(&self, name: &str) -> Option<Tool> {
        self.tools.get(name.to_owned(), || toolchain::find(name, &self.store))
    }

    #[cfg(feature = "queue")]
    pub fn has_tool(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The tools for building and for running; a program may need either's libraries.
    pub(super) fn tools(&self, language: &Language) -> Result<Vec<Tool>, JudgeError> {
        language
            .tool_names()
            .filter_map(|name| self.tool(language, std::slice::from_ref(name)).transpose())
            .collect()
    }

    /// Covers all that building and running `language` depends on, besides a source. That includes
    /// the isolation, since an unconfined build may have read the answers.
    pub fn key(&self, language: &Language) -> Result<Key, JudgeError> {
        Ok(self.tools(language)?.iter().fold(
            Key::of(format!("{:?} {}", self.limits, self.policy.guards.isolation())),
            |key, tool| key.and(&tool.identity),
        ))
    }

    /// Builds and runs a program that does nothing. If that fails, so would any student's.
    pub fn prove(&self, language: &Arc<Language>) -> Result<(), JudgeError> {
        let Some(probe) = &language.probe else { return Ok(()) };
        let attempt = || {
            let program = Source::from_text(Arc::clone(language), probe)
                .and_then(|source| self.build_unproven(&source, BuildKind::Normal, false));
            let observation = Runner::new(program.map_err(BuildError::into_judge_error)?).run(
                self,
                TRIAL,
                &Blob::default(),
            )?;
            if observation.succeeded() {
                Ok(())
            } else {
                Err(JudgeError(TRIAL.describe(&observation, language)))
            }
        };
        let explain = |error: JudgeError| {
            error.during(format_args!(
                "the {} toolchain fails even on an empty program (see `leastcase doctor`)",
                language.name
            ))
        };
        // All scripts share one id, whatever their interpreter.
        self.probes.get(format!("{} {}", language.id, language.name), || attempt().map_err(explain))
    }

    /// For a command that failed after the sandbox had withheld something from it.
    pub fn cannot_allow(&self, withheld: Withheld) -> JudgeError {
        let level = self.policy.guards.isolation();
        let advice = match level {
            Isolation::Full => "move the toolchain or the virtual environment out of /tmp",
            _ => "grade it with isolation `full`; `leastcase doctor` says how to get that",
        };
        JudgeError(format!(
            "it tried to {withheld}, which isolation `{level}` cannot allow here; {advice}"
        ))
    }

    /// What the system's own loader says that this machine lacks to start an executable.
    pub fn missing_library(&self, program: &Arc<Program>) -> Option<String> {
        let executable = program.source.language.run.first()?;
        if tool_name(std::slice::from_ref(executable)).is_some() {
            return None;
        }
        let command = ["/usr/bin/ldd".to_owned(), executable.clone()];
        let mut runner = Runner::with_command(Arc::clone(program), command.to_vec());
        let observation = runner.run(self, TRIAL, &Blob::default()).ok()?;
        let said = [&observation.stdout[..], &observation.stderr].join(&b'\n');
        let said = String::from_utf8_lossy(&said);
        let signs = ["=> not found", "' not found (required by ", "Error loading shared library"];
        let line = said.lines().find(|line| signs.iter().any(|sign| line.contains(sign)))?;
        Some(super::errors::one_line(line))
    }

    /// Where a working toolchain is, and the first line of its `--version`.
    pub fn inspect(&self, language: &Arc<Language>) -> Result<(String, String), JudgeError> {
        let Some(tool) = self.tools(language)?.into_iter().next() else {
            return Ok(Default::default());
        };
        self.prove(language)?;
        Ok((text::escape(&tool.path), self.version(language).unwrap_or_default()))
    }

    /// The first line of its first tool's `--version`.
    pub fn version(&self, language: &Arc<Language>) -> Option<String> {
        let tool = self.tools(language).ok()?.into_iter().next()?;
        let key = Key::of(&tool.identity).and(&tool.path).and("version");
        let ask = || {
            let source = Source::from_text(Arc::clone(language), "version").ok()?;
            let observation =
                self.run_tool(&source, &[tool.path.clone(), "--version".to_owned()], None).ok()?;
            let printed = String::from_utf8_lossy(&observation.stdout);
            let version = printed
                .lines()
                .find(|line| !line.is_empty())
                .filter(|_| observation.succeeded())
                .map(text::escape);
            self.store.put_json(key, &version);
            version
        };
        self.versions.get(key, || self.store.get_json(key).unwrap_or_else(ask))
    }
}
