//! Precompiles a header that is most of a build's time, with the very flags of that build. GCC
//! itself ignores the result wherever it would change a program's meaning.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Source, Toolbox};
use crate::sandbox::Files;
use crate::store::Key;

impl Toolbox {
    /// `None` if that does not apply or did not succeed; only a plain build may reject a program.
    pub(super) fn compile_with_header(&self, source: &Source, command: &[String]) -> Option<Files> {
        let header = source.language.precompiled_header.as_ref()?;
        if source.additions.build.is_some() {
            return None;
        }
        let mention = format!("<{header}>");
        source
            .files
            .iter()
            .find(|(_, content)| String::from_utf8_lossy(content).contains(&mention))?;
        self.machine
            .tool(&source.language, command)
            .ok()?
            .filter(|tool| !tool.identity.contains("clang"))?;
        let key =
            self.key(&source.language).ok()?.and_value(&(header, command, &source.language.env));
        // Making it takes longer than one build, so that waits for a second.
        let was_wanted = key.and("wanted");
        if self.store.get(was_wanted).is_none() {
            self.store.put(was_wanted, &[]);
            return None;
        }
        let folder = self.headers.get(key, || self.header_folder(key, source, header, command))?;
        let command = [command, &[format!("-I{}", folder.to_str()?)]].concat();
        let observation = self.run_tool(source, &command, Some(&folder)).ok()?;
        observation.succeeded().then_some(observation.handed_back)
    }

    fn header_folder(
        &self,
        key: Key,
        source: &Source,
        header: &str,
        command: &[String],
    ) -> Option<PathBuf> {
        let (name, has_failed) = (format!("{header}.gch"), key.and("failed"));
        if let Some(folder) = self.store.folder_with(key, &name) {
            return Some(folder);
        }
        if self.store.get(has_failed).is_some() {
            return None;
        }
        let source =
            Source::from_text(Arc::clone(&source.language), &format!("#include <{header}>\n"))
                .ok()?;
        let mut command = command.to_vec();
        command.insert(1, "-xc++-header".to_owned());
        let made = self.run_tool(&source, &command, None).ok()?.handed_back;
        made.iter().take(1).for_each(|(_, content)| self.store.put_file(key, &name, content));
        self.store.folder_with(key, &name).or_else(|| {
            self.store.put(has_failed, &[]);
            None
        })
    }
}
