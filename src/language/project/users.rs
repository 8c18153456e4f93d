//! Follows imports and names backwards, from a file to those that need it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{FileId, Project};
use crate::syntax::ImportKind;

impl Project {
    /// For each file, those of `among` that import it.
    fn importers(&self, among: &[FileId]) -> HashMap<FileId, Vec<FileId>> {
        let mut importers: HashMap<FileId, Vec<FileId>> = HashMap::new();
        for &id in among {
            for import in &self.summary(id).imports {
                let mut found = self.exact(id, import, id);
                if found.is_empty() && import.kind != ImportKind::Library {
                    found.extend(self.similar(id, import));
                }
                for other in found.into_iter().filter(|&other| other != id) {
                    importers.entry(other).or_default().push(id);
                }
            }
        }
        importers
    }

    fn code_among(&self, paths: &[PathBuf]) -> Vec<FileId> {
        paths.iter().map(|path| self.by_path[path]).filter(|&id| self.is_code(id)).collect()
    }

    /// The files that any of `among` imports.
    pub fn imported_by(&self, among: &[PathBuf]) -> HashSet<PathBuf> {
        let imported = self.importers(&self.code_among(among)).into_keys();
        imported.map(|id| self.files[id].path.clone()).collect()
    }

    /// Those of `among` that start a program which needs `path`.
    pub fn users_of(&self, path: &Path, among: &[PathBuf]) -> Vec<PathBuf> {
        let (file, among) = (self.by_path[path], self.code_among(among));
        if among.iter().all(|&id| id == file) {
            return Vec::new();
        }
        let importers = self.importers(&among);
        let mut users_of_name: HashMap<&str, Vec<FileId>> = HashMap::new();
        for &id in &among {
            let summary = self.summary(id);
            let own: HashSet<&str> = summary.definitions.iter().map(|own| &*own.name).collect();
            for name in summary.used.iter().filter(|name| !own.contains(name.as_str())) {
                users_of_name.entry(name).or_default().push(id);
            }
        }
        let (mut found, mut waiting) = (HashSet::from([file]), vec![file]);
        while let Some(id) = waiting.pop() {
            let mut users = importers.get(&id).cloned().unwrap_or_default();
            // No C program can be linked with another's `main`.
            if !(self.is_c_family() && self.summary(id).has_start) {
                for definition in &self.summary(id).definitions {
                    users.extend(users_of_name.remove(&*definition.name).unwrap_or_default());
                }
            }
            waiting.extend(users.into_iter().filter(|&user| found.insert(user)));
        }
        let is_start = |&id: &FileId| {
            id != file && found.contains(&id) && self.is_source(id) && self.summary(id).has_start
        };
        among.into_iter().filter(is_start).map(|id| self.files[id].path.clone()).collect()
    }
}
