//! Builds programs in the sandbox, and tells a student's mistake from a broken toolchain.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Location, Source, Toolbox, Trouble};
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
}
