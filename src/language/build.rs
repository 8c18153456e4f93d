//! Builds programs in the sandbox, and tells a student's mistake from a broken toolchain.

use std::sync::Arc;

use super::{BuildError, BuildKind, Program, Source, Toolbox};
use crate::sandbox::Files;

impl Toolbox {
    pub fn build(
        &self,
        source: &Source,
        build_kind: BuildKind,
    ) -> Result<Arc<Program>, BuildError> {
        let built = match &source.interface {
            Some(interface) => self.build_driven(source, interface, build_kind),
            None => self.build_unproven(source, build_kind, true),
        };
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
        let key = self.key(language)?.and(source.build_key()).and_value(&build_kind);
        let command = if build_kind == BuildKind::Debug && language.has_debug_build() {
            &language.debug_build
        } else {
            &language.build
        };
        let mut files = source.files.clone();
        if !command.is_empty() {
            let stored = if cached { self.store.get(key) } else { None };
            let stored = stored.and_then(|bytes| Files::from_bytes(bytes).ok());
            files.extend(match stored {
                Some(built) => built,
                None => self
                    .compile(source, command)
                    .inspect(|built| self.store.put(key, &built.to_bytes()))?,
            });
        }
        if language.java_names && source.class.is_empty() && source.binding.is_none() {
            return Err(BuildError::because(
                "no class has `public static void main(String[] args)`",
            ));
        }
        Ok(Arc::new(Program { source: source.clone(), key, build_kind, files }))
    }
}
