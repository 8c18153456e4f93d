//! Builds programs in the sandbox, and tells a student's mistake from a broken toolchain.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{JudgeError, Location, Source, Toolbox};
use crate::sandbox::Files;
use crate::store::Key;
use crate::text::MIB;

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
pub enum BuildKind {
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
pub enum BuildError {
    /// The program's own fault.
    Rejected(Rejection),
    Judge(JudgeError),
}

impl From<JudgeError> for BuildError {
    fn from(error: JudgeError) -> Self {
        BuildError::Judge(error)
    }
}

impl BuildError {
    pub fn because(message: impl Into<String>) -> Self {
        BuildError::Rejected(Rejection {
            message: message.into(),
            log: String::new(),
            location: None,
        })
    }

    /// For a problem's own programs, whose faults are never a student's.
    pub fn into_judge_error(self) -> JudgeError {
        match self {
            BuildError::Rejected(Rejection { message, location: Some(at), .. }) => {
                JudgeError(format!("{}, line {}: {message}", at.file, at.line))
            }
            BuildError::Rejected(rejection) => JudgeError(rejection.message),
            BuildError::Judge(error) => error,
        }
    }
}

/// A program that is ready to run.
pub struct Program {
    pub source: Source,
    /// Covers the source, the commands and the toolchain.
    pub key: Key,
    pub(super) build_kind: BuildKind,
    pub(super) files: Files,
}

impl Toolbox {
    pub fn build(
        &self,
        source: &Source,
        build_kind: BuildKind,
    ) -> Result<Arc<Program>, BuildError> {
        let built = self.build_unproven(source, build_kind, true);
        if let (Err(BuildError::Rejected(_)), BuildKind::Normal) = (&built, build_kind) {
            self.prove(&source.language)?;
        }
        built
    }

    pub(super) fn build_unproven(
        &self,
        source: &Source,
        build_kind: BuildKind,
        cached: bool,
    ) -> Result<Arc<Program>, BuildError> {
        let language = &source.language;
        let key = self.key(language)?.and(source.build_key()).and(format!("{build_kind:?}"));
        let command = if build_kind == BuildKind::Debug && language.has_debug_build() {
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
            return Err(BuildError::because(
                "no class has `public static void main(String[] args)`",
            ));
        }
        Ok(Arc::new(Program { source: source.clone(), key, build_kind, files }))
    }
}
