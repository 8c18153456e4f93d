//! Writes a commit's files as they are stored: with no filter, attribute, link or submodule.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::objects::{GitError, Objects};
use crate::archive;
use crate::submission::walk::MAX_DEPTH;
use crate::text::{self, MIB};

/// A few small trees can hold each other many times over.
const MAX_ENTRIES: usize = 200_000;
const ROOM: Room = Room { bytes: 256 * MIB, files: 10_000 };
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// What was not written, by its place.
#[derive(Default)]
pub struct Exported {
    /// It may have been work, as this says.
    pub lost: Vec<(PathBuf, String)>,
    /// Links that lead to no file of the commit.
    pub broken_links: Vec<PathBuf>,
}

struct Room {
    bytes: u64,
    files: usize,
}

struct Exporter<'a> {
    objects: &'a mut Objects,
    entries: usize,
    work: Room,
    /// Folders such as `venv` have room of their own, and what does not fit in it is left out.
    generated: Room,
    /// Each one's place and target.
    links: Vec<(PathBuf, String)>,
    exported: Exported,
}

/// After an error, some of the files may be in `folder`.
pub fn export(objects: &mut Objects, tree: &str, folder: &Path) -> Result<Exported, GitError> {
    let (links, exported) = Default::default();
    let mut exporter =
        Exporter { objects, entries: 0, work: ROOM, generated: ROOM, links, exported };
    exporter.tree(tree, folder, 0, false)?;
    for (place, target) in std::mem::take(&mut exporter.links) {
        let target = text::normal(&place.with_file_name("").join(target));
        if target.starts_with(text::normal(folder)) && target.is_file() {
            let content = text::read_limited(&target, exporter.work.bytes).ok();
            exporter.file(&place, content, false)?;
        } else {
            exporter.exported.broken_links.push(place);
        }
    }
    Ok(exporter.exported)
}

impl Exporter<'_> {
    fn tree(
        &mut self,
        id: &str,
        folder: &Path,
        depth: usize,
        is_generated: bool,
    ) -> Result<(), GitError> {
        let unreadable = || GitError::Unreadable(format!("the tree {id}"));
        let content = self.objects.read(id, "tree", 64 * MIB)?.content.ok_or_else(unreadable)?;
        let (mut rest, parent) = (&content[..], text::name_of(folder));
        while !rest.is_empty() {
            let Entry { kind, name, id } =
                Entry::take(&mut rest, self.objects.id_length).ok_or_else(unreadable)?;
            self.entries += 1;
            if self.entries > MAX_ENTRIES {
                return Err(GitError::TooLarge(format!("it has more than {MAX_ENTRIES} entries")));
            }
            let place = folder.join(text::portable_name(&name));
            match kind {
                _ if text::is_litter(name.as_ref()) => {}
                Kind::Folder | Kind::Submodule if text::is_tool_folder(&parent, &name) => {}
                Kind::Link | Kind::Submodule if is_generated => {}
                Kind::Folder if depth + 1 >= MAX_DEPTH => {
                    self.lose(&place, format!("not searched, since it is {MAX_DEPTH} folders deep"))
                }
                Kind::Folder => {
                    let is_generated = is_generated || text::is_usually_generated(&name);
                    self.tree(&id, &place, depth + 1, is_generated)?
                }
                Kind::Submodule => self.lose(&place, "not read, since it is a submodule"),
                Kind::Link => {
                    let target = self.objects.read(&id, "blob", 4096)?.content.unwrap_or_default();
                    self.links.push((place, text::lossless(&target)));
                }
                Kind::File if is_generated && self.generated.files == 0 => {}
                Kind::File => {
                    let room = if is_generated { &self.generated } else { &self.work };
                    let content = self.objects.read(&id, "blob", room.bytes)?.content;
                    self.file(&place, content, is_generated)?
                }
            }
        }
        Ok(())
    }

    /// `content` is `None` if it is too large for the room that is left.
    fn file(
        &mut self,
        place: &Path,
        content: Option<Vec<u8>>,
        is_generated: bool,
    ) -> Result<(), GitError> {
        let room = if is_generated { &mut self.generated } else { &mut self.work };
        let content = match content {
            Some(content) if room.files > 0 => content,
            _ if is_generated => return Ok(()),
            _ => {
                let (size, files) = (text::show_size(ROOM.bytes), ROOM.files);
                return Err(GitError::TooLarge(format!(
                    "it has more than {size} or {files} files"
                )));
            }
        };
        *room = Room { bytes: room.bytes - content.len() as u64, files: room.files - 1 };
        if content.starts_with(LFS_POINTER) {
            self.lose(place, "not read, since it is kept in Git LFS");
            return Ok(());
        }
        archive::make_room_for(place)?;
        match File::create_new(place) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                self.lose(place, "not read, since another file of the commit has this name")
            }
            file => file?.write_all(&content)?,
        }
        Ok(())
    }

    fn lose(&mut self, place: &Path, reason: impl Into<String>) {
        self.exported.lost.push((place.to_owned(), reason.into()));
    }
}

enum Kind {
    File,
    Folder,
    Link,
    Submodule,
}

struct Entry {
    kind: Kind,
    name: String,
    id: String,
}

impl Entry {
    /// From the front of a tree: an octal mode, a space, the name, a zero and the id's bytes.
    fn take(rest: &mut &[u8], id_length: usize) -> Option<Entry> {
        let end = rest.iter().position(|&byte| byte == 0)?;
        let label = text::lossless(&rest[..end]);
        let (id, after) = rest[end + 1..].split_at_checked(id_length)?;
        *rest = after;
        let (mode, name) = label.split_once(' ')?;
        let kind = match u32::from_str_radix(mode, 8).ok()? >> 12 {
            0o10 => Kind::File,
            0o04 => Kind::Folder,
            0o12 => Kind::Link,
            0o16 => Kind::Submodule,
            _ => return None,
        };
        let id = id.iter().map(|byte| format!("{byte:02x}")).collect();
        Some(Entry { kind, name: name.to_owned(), id })
    }
}
