//! The one folder that a test may write to.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, Dir, Mode, OFlags, chmodat, openat, renameat, unlinkat};
use rustix::io::Errno;
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

use crate::sandbox::Limits;

/// Each level of folders takes a descriptor.
const MAX_DEPTH: u32 = 256;

pub struct Scratch {
    pub folder: PathBuf,
    /// It is a file system of its own, whose size the kernel limits.
    pub is_capped: bool,
}

impl Scratch {
    pub fn is_overfull(&self, limits: Limits) -> bool {
        if self.is_capped {
            return false;
        }
        let (mut bytes, mut entries) = (0, 0);
        WalkDir::new(&self.folder).into_iter().any(|entry| {
            bytes += entry
                .and_then(|entry| entry.metadata())
                .map_or(0, |metadata| metadata.blocks() * 512);
            entries += 1;
            bytes > limits.scratch || entries > limits.entries
        })
    }

    pub fn is_empty(&self) -> bool {
        self.folder.read_dir().is_ok_and(|mut entries| entries.next().is_none())
    }

    pub fn wipe(&self) -> io::Result<()> {
        wipe(&self.folder)
    }
}

/// Empties a folder, whatever a program did to it. No process may be using it.
pub fn wipe(folder: &Path) -> io::Result<()> {
    while empty(rustix::fs::CWD, folder, folder, 0)? {}
    Ok(())
}

/// Works by descriptor, since a path to a deep folder can be too long to use. What is too deep
/// even for that is moved up to `top`; returns whether anything was.
fn empty(
    parent: BorrowedFd,
    name: impl rustix::path::Arg + Copy,
    top: &Path,
    depth: u32,
) -> io::Result<bool> {
    let open = |name| {
        openat(parent, name, OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())
    };
    let mut folder =
        Dir::new(open(name).or_else(|_| unlock(parent, name).and_then(|()| open(name)))?)?;
    let entries = folder.by_ref().collect::<Result<Vec<_>, _>>()?;
    let (folder, mut has_moved) = (folder.fd()?, false);
    for inner in
        entries.iter().map(|entry| entry.file_name()).filter(|name| ![c".", c".."].contains(name))
    {
        let mut removed = unlinkat(folder, inner, AtFlags::empty());
        if removed == Err(Errno::ACCESS) {
            unlock(parent, name)?;
            removed = unlinkat(folder, inner, AtFlags::empty());
        }
        match removed {
            Err(Errno::ISDIR) if depth == MAX_DEPTH => {
                let _ = unlock(folder, inner);
                let place = tempfile::Builder::new()
                    .make_in(top, |place| Ok(renameat(folder, inner, rustix::fs::CWD, place)?))?;
                place.keep()?;
                has_moved = true;
            }
            Err(Errno::ISDIR) => {
                has_moved |= empty(folder, inner, top, depth + 1)?;
                unlinkat(folder, inner, AtFlags::REMOVEDIR)?;
            }
            result => result?,
        }
    }
    Ok(has_moved)
}

fn unlock(parent: BorrowedFd, name: impl rustix::path::Arg) -> rustix::io::Result<()> {
    chmodat(parent, name, Mode::RWXU, AtFlags::empty())
}
