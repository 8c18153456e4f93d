//! Finds the file that an import or a string means.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{FileId, Project};
use crate::syntax::{Grammar, Import, ImportKind};
use crate::text;

/// How many folders above its start a program's strings are tried from.
const MAX_FOLDERS_UP: usize = 3;

impl Project {
    /// The files that the toolchain itself would find.
    pub(super) fn exact(&self, importer: FileId, import: &Import, start: FileId) -> Vec<FileId> {
        let mut folders = vec![self.folder(importer).to_owned()];
        if import.kind == ImportKind::Module && self.folder(start) != self.folder(importer) {
            folders.push(self.folder(start).to_owned());
        }
        // The modules of `a.rs` are in `a/`.
        if self.is(Grammar::Rust) && importer != start {
            folders.insert(0, self.files[importer].place.with_extension(""));
        }
        let mut found = Vec::new();
        for folder in &folders {
            let places = import.paths.iter().map(|path| text::normal(&folder.join(path)));
            found.extend(places.filter_map(|place| self.by_place.get(&place).copied()));
        }
        if import.kind != ImportKind::Module {
            found.truncate(1);
        }
        found
    }

    /// The nearest file that a system which ignores letter case, or a build with more folders to
    /// search, would find.
    pub(super) fn similar(&self, importer: FileId, import: &Import) -> Option<FileId> {
        import.paths.iter().find_map(|path| {
            let path = path.to_lowercase();
            let parts: Vec<&str> =
                path.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part)).collect();
            let nearest = |length: usize| {
                let ending = parts[parts.len().saturating_sub(length)..].join("/");
                let others = self.ending_in(&ending).iter().filter(|&&id| id != importer);
                others.copied().min_by_key(|&id| self.distance(importer, id))
            };
            // Elsewhere the last part may be a mere `__init__.py` or `index.js`.
            if self.is_c_family() { nearest(2).or_else(|| nearest(1)) } else { nearest(2) }
        })
    }

    pub(super) fn ending_in(&self, ending: &str) -> &[FileId] {
        let index = self.by_ending.get_or_init(|| {
            let mut index: HashMap<String, Vec<FileId>> = HashMap::new();
            for id in self.ids() {
                let name = text::name_of(&self.files[id].place).to_lowercase();
                let folder = text::name_of(self.folder(id)).to_lowercase();
                index.entry(format!("{folder}/{name}")).or_default().push(id);
                index.entry(name).or_default().push(id);
            }
            index
        });
        index.get(ending).map_or(&[], Vec::as_slice)
    }

    /// The files that a string of the program may name: a file, a module, or the folder of some.
    pub(super) fn named_by(&self, string: &str, start: FileId) -> Vec<FileId> {
        let string = string.replace('\\', "/");
        let name = string.trim_start_matches(['.', '/']).trim_end_matches('/');
        let mut found = Vec::new();
        if name.is_empty() {
            return found;
        }
        for folder in self.folder(start).ancestors().take(1 + MAX_FOLDERS_UP) {
            let place = folder.join(name);
            let module = |extension: &String| folder.join(format!("{name}.{extension}"));
            let modules = self.language.extensions.iter().map(module);
            found.extend(modules.filter_map(|place| self.by_place.get(&place).copied()));
            // The folder of the start itself holds much that is not the program's.
            if !self.folder(start).starts_with(&place) {
                found.extend(self.at_or_below(&place));
            }
            if !found.is_empty() {
                break;
            }
        }
        found
    }

    fn at_or_below(&self, place: &Path) -> Vec<FileId> {
        let following = self.by_place.range(place.to_owned()..);
        following.take_while(|(other, _)| other.starts_with(place)).map(|(_, &id)| id).collect()
    }

    /// The folder in which Java's packages begin, for this file.
    pub(super) fn package_root(&self, id: FileId) -> &Path {
        let package: PathBuf = self.summary(id).java.package.iter().collect();
        let folder = self.folder(id);
        if !folder.ends_with(&package) {
            return folder;
        }
        folder.ancestors().nth(package.iter().count()).unwrap_or(folder)
    }

    /// As [`Self::package_root`], in terms of the path that was given.
    pub fn root_of(&self, path: &Path) -> PathBuf {
        if !self.is(Grammar::Java) {
            return path.with_file_name("");
        }
        let id = self.by_path[path];
        let steps = self.folder(id).strip_prefix(self.package_root(id)).unwrap_or(Path::new(""));
        let up: PathBuf = steps.iter().map(|_| "..").collect();
        text::normal(&path.with_file_name("").join(up))
    }
}
