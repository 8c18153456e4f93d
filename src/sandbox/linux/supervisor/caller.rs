//! Reads the arguments of a thread that waits for an answer, through `/proc`.

use std::ffi::{CStr, OsStr, c_int};
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::io::Errno;

use super::calls::PathAt;

pub struct Caller {
    folder: PathBuf,
}

impl Caller {
    pub fn new(thread: u32) -> Self {
        Self { folder: format!("/proc/{thread}").into() }
    }

    /// Fewer bytes, if its memory ends before.
    fn read_at_most(&self, address: u64, length: usize) -> Result<Vec<u8>, Errno> {
        let memory = File::open(self.folder.join("mem")).map_err(|_| Errno::PERM)?;
        let mut bytes = vec![0; length];
        let length = memory.read_at(&mut bytes, address).map_err(|_| Errno::FAULT)?;
        bytes.truncate(length);
        Ok(bytes)
    }

    pub fn read(&self, address: u64, length: usize) -> Result<Vec<u8>, Errno> {
        let bytes = self.read_at_most(address, length)?;
        if bytes.len() == length { Ok(bytes) } else { Err(Errno::FAULT) }
    }

    /// The path as the caller wrote it.
    pub fn read_path(&self, address: u64) -> Result<PathBuf, Errno> {
        let bytes = self.read_at_most(address, libc::PATH_MAX as usize)?;
        let path = CStr::from_bytes_until_nul(&bytes).map_err(|_| Errno::NAMETOOLONG)?;
        Ok(OsStr::from_bytes(path.to_bytes()).into())
    }

    /// A path that leads us where `path` leads the caller.
    pub fn path(&self, path: PathAt) -> Result<PathBuf, Errno> {
        let written = self.read_path(path.address)?;
        if written.as_os_str().is_empty() {
            return Err(Errno::NOENT);
        }
        Ok(self.locate(path.from, &written))
    }

    pub fn locate(&self, from: c_int, path: &Path) -> PathBuf {
        match path.strip_prefix("/proc/self") {
            Ok(rest) => self.folder.join(rest),
            Err(_) => self.descriptor(from).join(path),
        }
    }

    /// A link to the file that it has open as `fd`.
    pub fn descriptor(&self, fd: c_int) -> PathBuf {
        self.folder.join(if fd == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{fd}") })
    }

    /// Those of `open`, with `O_CLOEXEC`.
    pub fn flags_of(&self, fd: c_int) -> Result<c_int, Errno> {
        self.octal_field(&format!("fdinfo/{fd}"), "flags:").ok_or(Errno::BADF)
    }

    pub fn umask(&self) -> u32 {
        self.octal_field("status", "Umask:").unwrap_or(0) as u32
    }

    fn octal_field(&self, file: &str, name: &str) -> Option<c_int> {
        let fields = fs::read(self.folder.join(file)).ok()?;
        let fields = String::from_utf8_lossy(&fields);
        let value = fields.lines().find_map(|line| line.strip_prefix(name))?;
        c_int::from_str_radix(value.trim(), 8).ok()
    }
}
