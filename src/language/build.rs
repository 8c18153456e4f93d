//! Builds programs in the sandbox, and tells a student's mistake from a broken toolchain.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::shell::Shell;
use super::{Location, Source, Toolbox, Trouble};
use crate::sandbox::{Blob, End, Files, Limits, Outcome, Purpose, Streams};
use crate::store::Key;
use crate::text::{self, MIB};

const MAX_BUILT_BYTES: u64 = 256 * MIB;

/// A large array is in an object file and again in the executable, and Go fills a cache of
/// thousands of files.
const SCRATCH_BYTES: u64 = 4 * MAX_BUILT_BYTES;
const SCRATCH_ENTRIES: u64 = 16384;

#[derive(Clone, Copy, Debug)]
pub struct BuildLimits {
    pub time: Duration,
    pub memory: u64,
}

impl Default for BuildLimits {
    fn default() -> Self {
        Self { time: Duration::from_secs(30), memory: 2048 * MIB }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flavour {
    Normal,
    /// With sanitizers or line numbers. It explains a verdict and never decides one.
    Debug,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rejection {
    pub message: String,
    pub log: String,
    pub location: Option<Location>,
}

#[derive(Clone, Debug)]
pub enum Unbuilt {
    /// The program's own fault.
    Rejected(Rejection),
    Trouble(Trouble),
}

impl From<Trouble> for Unbuilt {
    fn from(trouble: Trouble) -> Self {
        Unbuilt::Trouble(trouble)
    }
}

impl Unbuilt {
    pub fn because(message: impl Into<String>) -> Self {
        Unbuilt::Rejected(Rejection { message: message.into(), log: String::new(), location: None })
    }

    /// For a problem's own programs, whose faults are never a student's.
    pub fn into_trouble(self) -> Trouble {
        match self {
            Unbuilt::Rejected(Rejection { message, location: Some(at), .. }) => {
                Trouble(format!("{}, line {}: {message}", at.file, at.line))
            }
            Unbuilt::Rejected(rejection) => Trouble(rejection.message),
            Unbuilt::Trouble(trouble) => trouble,
        }
    }
}

/// A program that is ready to run.
pub struct Program {
    pub source: Source,
    /// Covers the source, the commands and the toolchain.
    pub key: Key,
    pub(super) flavour: Flavour,
    pub(super) files: Files,
}

impl Toolbox {
    pub fn build(&self, source: &Source, flavour: Flavour) -> Result<Arc<Program>, Unbuilt> {
        let built = self.build_unproven(source, flavour, true);
        if let (Err(Unbuilt::Rejected(_)), Flavour::Normal) = (&built, flavour) {
            self.prove(&source.language)?;
        }
        built
    }

    pub(super) fn build_unproven(
        &self,
        source: &Source,
        flavour: Flavour,
        cached: bool,
    ) -> Result<Arc<Program>, Unbuilt> {
        let language = &source.language;
        let key = self.key(language)?.and(source.build_key()).and(format!("{flavour:?}"));
        let command = if flavour == Flavour::Debug && language.has_debug_build() {
            &language.debug_build
        } else {
            &language.build
        };
        let mut files = source.files.clone();
        if !command.is_empty() {
            let stored = cached
                .then(|| self.store.get(key))
                .flatten()
                .and_then(|bytes| Files::from_bytes(bytes).ok());
            files.extend(match stored {
                Some(built) => built,
                None => self
                    .compile(source, command)
                    .inspect(|built| self.store.put(key, &built.to_bytes()))?,
            });
        }
        if language.java_names && source.class.is_empty() {
            return Err(Unbuilt::because("no class has `public static void main(String[] args)`"));
        }
        Ok(Arc::new(Program { source: source.clone(), key, flavour, files }))
    }

    /// `headers` is a folder that it may read.
    pub(super) fn run_tool(
        &self,
        source: &Source,
        command: &[String],
        headers: Option<&Path>,
    ) -> Result<Outcome, Trouble> {
        let BuildLimits { time, memory } = self.limits;
        let limits = Limits {
            cpu: time,
            idle: time,
            memory,
            stack: 64 * MIB,
            output: MAX_BUILT_BYTES,
            scratch: SCRATCH_BYTES,
            entries: SCRATCH_ENTRIES,
        };
        // Tools such as `make` write beside the sources.
        let names: Vec<String> = source.files.iter().map(|(name, _)| name.to_owned()).collect();
        let mut shell =
            Shell::start(self, source, &source.files, &names, command, limits, headers)?;
        let command = shell.command(source, limits, memory, Purpose::Build);
        Ok(self.take_turn(false, || {
            shell.sandbox.run(&command, Streams::Data(&Blob::default()), &[])
        })?)
    }

    fn compile(&self, source: &Source, command: &[String]) -> Result<Files, Unbuilt> {
        if let Some(built) = self.compile_with_header(source, command) {
            return Ok(built);
        }
        let outcome = self.run_tool(source, command, None)?;
        if outcome.succeeded() {
            return Ok(outcome.handed_back);
        }
        let log =
            [&outcome.stderr[..], &outcome.stdout[..outcome.stdout.len().min(1 << 16)]].concat();
        let raw_log = source.language.errors().without_noise(&String::from_utf8_lossy(&log));
        let too_large = || {
            format!("the build passed its limit of {} of files", text::show_size(MAX_BUILT_BYTES))
        };
        let (message, location) = match outcome.end {
            End::CpuLimit | End::IdleLimit => (
                format!(
                    "the build passed its time limit of {}",
                    text::show_duration(self.limits.time)
                ),
                None,
            ),
            End::MemoryLimit => (
                format!(
                    "the build passed its memory limit of {}",
                    text::show_size(self.limits.memory)
                ),
                None,
            ),
            End::OutputLimit | End::ScratchLimit => (too_large(), None),
            _ if ["File size limit exceeded", "No space left on device", "SIGXFSZ"]
                .iter()
                .any(|sign| raw_log.contains(sign)) =>
            {
                (too_large(), None)
            }
            End::TaskLimit => (
                format!("the build passed its limit of {} processes", crate::sandbox::MAX_TASKS),
                None,
            ),
            End::NotStarted(reason) => {
                return Err(Trouble(format!(
                    "`{}` could not be started: {reason}",
                    text::escape(&command[0])
                ))
                .into());
            }
            // No limit of ours did this, so the system ran short of memory, or a user stepped in.
            _ if outcome.end == End::Signaled(9)
                || raw_log.contains("Killed signal terminated program") =>
            {
                return Err(
                    Trouble("the compiler was killed from outside; try again".to_owned()).into()
                );
            }
            End::Exited(_) | End::Signaled(_) | End::Stopped => {
                source.language.errors().compile_error(&raw_log, source).unwrap_or_else(|| {
                    let first_line = raw_log
                        .lines()
                        .find(|line| !line.trim().is_empty())
                        .unwrap_or("the build failed");
                    (super::errors::one_line(first_line), None)
                })
            }
        };
        Err(Unbuilt::Rejected(Rejection {
            message,
            log: text::clip(&source.in_own_names(raw_log.as_bytes()), 4000),
            location,
        }))
    }
}
