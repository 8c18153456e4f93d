//! Puts a student's files where a problem's `[project]` expects them.

use std::path::{Path, PathBuf};

use super::{FileId, Project};
use crate::language::Supplied;
use crate::language::supplied::{ProjectFiles, Role};
use crate::text;

pub(super) struct Placed {
    /// The folder from which the project's names count.
    pub root: PathBuf,
    /// Those that must be handed in, and then the editable ones that were.
    pub own: Vec<FileId>,
    pub missing: Vec<String>,
}

impl Project {
    /// Files are looked for near `start`. Those outside the project's folder are dropped.
    pub(super) fn place_named(
        &mut self,
        start: FileId,
        supplied: &Supplied,
        project: &ProjectFiles,
    ) -> Placed {
        let mut found = Vec::from_iter(project.student.iter().map(|name| self.named(name, start)));
        // A platform renames files, and the reference may have any name.
        let mut sources =
            (0..found.len()).filter(|&at| self.language.compiles(project.student[at].as_ref()));
        if let (Some(only), None) = (sources.next(), sources.next())
            && found[only].is_none()
            && self.is_source(start)
            && !supplied.has_file_like(&self.files[start].place)
        {
            found[only] = Some(start);
        }
        let mut named = Vec::from_iter(project.student.iter().zip(found));
        let missing = named.iter().filter(|(_, id)| id.is_none()).map(|(name, _)| (*name).clone());
        let missing = Vec::from_iter(missing);

        let (first_name, first) = (Path::new(named[0].0), named[0].1.unwrap_or(start));
        let place = &self.files[first].place;
        let depth = if place.ends_with(first_name) { first_name.iter().count() } else { 1 };
        let root = place.ancestors().nth(depth).unwrap_or(place).to_owned();

        let editable = supplied.files.iter().filter(|file| file.role == Role::Editable);
        named.extend(editable.map(|file| (&file.name, self.named(&file.name, first))));
        let mut own = Vec::new();
        for (name, id) in named {
            if let Some(id) = id {
                self.move_to(id, root.join(name));
                own.push(id);
            }
        }
        self.by_place.retain(|place, _| place.starts_with(&root));
        Placed { root, own, missing }
    }

    /// The file with this name, in any letter case. Of several, the one in the right folder.
    fn named(&self, name: &str, near: FileId) -> Option<FileId> {
        let wanted = text::name_of(name.as_ref());
        let has_name = |&id: &FileId| {
            let file = &self.files[id];
            [&file.place, &file.path]
                .iter()
                .any(|own| text::name_of(own).eq_ignore_ascii_case(&wanted))
        };
        let alike = self.ids().filter(has_name);
        alike.min_by_key(|&id| (!self.files[id].place.ends_with(name), self.distance(near, id)))
    }
}
