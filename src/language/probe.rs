//! Asks a toolchain whether it works, and what it is.

use std::sync::Arc;
use std::time::Duration;

use super::cold::ColdExecutor;
use super::machine::tool_name;
use super::{
    Allowance, BuildError, BuildKind, Executor, Invocation, Language, Program, Source, Toolbox,
};
use crate::error::JudgeError;
use crate::sandbox::Blob;
use crate::store::Key;
use crate::text::{self, MIB};

/// For a program that should do next to nothing.
const TRIAL: Allowance =
    Allowance { time: Duration::from_secs(10), memory: 256 * MIB, output: MIB };

impl Toolbox {
    /// Builds and runs a program that does nothing. If that fails, so would any student's.
    pub fn prove(&self, language: &Arc<Language>) -> Result<(), JudgeError> {
        let Some(probe) = &language.probe else { return Ok(()) };
        let attempt = || {
            let program = Source::from_text(Arc::clone(language), probe)
                .and_then(|source| self.build_unproven(&source, BuildKind::Normal, false));
            let observation = self
                .executor(program.map_err(BuildError::into_judge_error)?)
                .execute(Invocation::new(&Blob::default(), TRIAL))?;
            if observation.succeeded() {
                Ok(())
            } else {
                Err(JudgeError::OwnProgram(TRIAL.describe(&observation, language)))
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

    /// What the system's own loader says that this machine lacks to start an executable.
    pub fn missing_library(&self, program: &Arc<Program>) -> Option<String> {
        let executable = program.source.language.run.first()?;
        if tool_name(std::slice::from_ref(executable)).is_some() {
            return None;
        }
        let command = ["/usr/bin/ldd".to_owned(), executable.clone()];
        let mut ldd =
            ColdExecutor::new(Arc::clone(&self.machine), Arc::clone(program), command.to_vec());
        let observation = ldd.execute(Invocation::new(&Blob::default(), TRIAL)).ok()?;
        let said = [&observation.stdout[..], &observation.stderr].join(&b'\n');
        let said = String::from_utf8_lossy(&said);
        let signs = ["=> not found", "' not found (required by ", "Error loading shared library"];
        let line = said.lines().find(|line| signs.iter().any(|sign| line.contains(sign)))?;
        Some(super::errors::one_line(line))
    }

    /// Where a working toolchain is, and the first line of its `--version`.
    pub fn inspect(&self, language: &Arc<Language>) -> Result<(String, String), JudgeError> {
        let Some(tool) = self.machine.tools(language)?.into_iter().next() else {
            return Ok(Default::default());
        };
        self.prove(language)?;
        Ok((text::escape(&tool.path), self.version(language).unwrap_or_default()))
    }

    /// The first line of its first tool's `--version`.
    pub fn version(&self, language: &Arc<Language>) -> Option<String> {
        let tool = self.machine.tools(language).ok()?.into_iter().next()?;
        let key = Key::of(&tool.identity).and(&tool.path).and("version");
        let ask = || {
            let source = Source::from_text(Arc::clone(language), "version").ok()?;
            let observation =
                self.run_tool(&source, &[tool.path.clone(), "--version".to_owned()], None).ok()?;
            let printed = String::from_utf8_lossy(&observation.stdout);
            let first_line = printed.lines().find(|line| !line.is_empty());
            let version = if observation.succeeded() { first_line.map(text::escape) } else { None };
            self.store.put_json(key, &version);
            version
        };
        self.versions.get(key, || self.store.get_json(key).unwrap_or_else(ask))
    }
}
