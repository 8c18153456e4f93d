//! The one folder that a test may write to.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};

use std::path::PathBuf;

use rustix::fs::{AtFlags, Dir, Mode, OFlags, openat, unlinkat};
use rustix::io::Errno;
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

use crate::sandbox::{Files, Limits, OUT_FOLDER};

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

    pub fn collect_out_folder(&self, limit: u64) -> io::Result<Files> {
        Files::collect(&self.folder.join(OUT_FOLDER), limit)
    }

    pub fn wipe(&self) -> io::Result<()> {
        Ok(empty(rustix::fs::CWD, &self.folder)?)
    }
}

/// Works by descriptor, since a path to a deep folder can be too long to use.
fn empty(parent: BorrowedFd, name: impl rustix::path::Arg) -> rustix::io::Result<()> {
    let mut folder = Dir::new(openat(
        parent,
        name,
        OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC,
        Mode::empty(),
    )?)?;
    let entries = folder.by_ref().collect::<Result<Vec<_>, _>>()?;
    let folder = folder.fd()?;
    for name in
        entries.iter().map(|entry| entry.file_name()).filter(|name| ![c".", c".."].contains(name))
    {
        match unlinkat(folder, name, AtFlags::empty()) {
            Err(Errno::ISDIR) => empty(folder.as_fd(), name)
                .and_then(|()| unlinkat(folder, name, AtFlags::REMOVEDIR))?,
            result => result?,
        }
    }
    Ok(())
}
