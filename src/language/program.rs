//! A program that has been built.

use std::time::Duration;

use serde::Serialize;

use super::Source;
use crate::sandbox::Files;
use crate::store::Key;
use crate::text::MIB;

#[derive(Clone, Copy, Debug)]
pub struct BuildLimits {
    pub time: Duration,
    pub memory: u64,
}

impl BuildLimits {
    pub fn key(&self) -> Key {
        Key::of(self.time.as_nanos().to_le_bytes()).and(self.memory.to_le_bytes())
    }
}

impl Default for BuildLimits {
    fn default() -> Self {
        Self { time: Duration::from_secs(30), memory: 2048 * MIB }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum BuildKind {
    Normal,
    /// With sanitizers or line numbers. It explains a verdict and never decides one.
    Debug,
}

/// A program that is ready to run.
pub struct Program {
    pub source: Source,
    /// Covers the source, the commands and the toolchain.
    pub key: Key,
    pub(super) build_kind: BuildKind,
    pub(super) files: Files,
}
