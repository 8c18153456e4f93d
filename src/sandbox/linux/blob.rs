//! Bytes held by the kernel, so that many programs can read them and none can change them.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use super::{Context, Error};

pub struct Blob(File);

impl Blob {
    pub fn new(bytes: &[u8]) -> Result<Blob, Error> {
        let make = || {
            let mut file = growable()?;
            file.write_all(bytes)?;
            fcntl_add_seals(
                &file,
                SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
            )?;
            io::Result::Ok(Blob(file))
        };
        make().context("holding data in memory")
    }

    pub fn read(&self) -> Result<Vec<u8>, Error> {
        read(&self.0, u64::MAX).context("reading data from memory")
    }

    /// A descriptor with a position of its own.
    pub(super) fn reader(&self) -> io::Result<File> {
        File::open(format!("/proc/self/fd/{}", self.0.as_raw_fd()))
    }
}

impl AsFd for Blob {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

pub fn growable() -> io::Result<File> {
    Ok(memfd_create("data", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

/// At most the first `most` bytes, wherever the file's position is.
pub fn read(file: &File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; file.metadata()?.len().min(most) as usize];
    file.read_exact_at(&mut bytes, 0)?;
    Ok(bytes)
}
