//! System V's shared memory, semaphores and queues, and POSIX message queues. They outlive their
//! processes, so they need an IPC namespace, and must be removed after the run.

use std::ffi::{CString, c_int};
use std::os::unix::ffi::OsStrExt;
use std::{fs, io, ptr};

use rustix::io::Errno;

use super::listener::Answer;
use crate::sandbox::Withheld;
use crate::sandbox::linux::root::QUEUES;
use crate::sandbox::posix::check;
use crate::text::MIB;

/// No process need hold this memory, so sampling would not see it.
const MAX_BYTES: u64 = 256 * MIB;

/// What a full queue can take, and so the least that each object counts for.
const LEAST_BYTES: u64 = MIB;

pub struct Ipc {
    has_namespace: bool,
    /// `None` until the run uses any.
    bytes: Option<u64>,
}

impl Ipc {
    pub fn new(has_namespace: bool) -> Self {
        Self { has_namespace, bytes: None }
    }

    /// `bytes` is 0 for what needs no counting.
    pub fn make(
        &mut self,
        bytes: u64,
        withhold: &mut impl FnMut(Withheld),
    ) -> Result<Answer, Errno> {
        if !self.has_namespace {
            withhold(Withheld::Ipc);
            return Err(Errno::NOSYS);
        }
        let used = self.bytes.get_or_insert(0);
        let wanted = used.saturating_add(if bytes == 0 { 0 } else { bytes.max(LEAST_BYTES) });
        if wanted > MAX_BYTES {
            return Err(Errno::NOSPC);
        }
        *used = wanted;
        Ok(Answer::Proceed)
    }

    pub fn remove_all(&mut self) -> io::Result<()> {
        if self.bytes.take().is_none() {
            return Ok(());
        }
        for id in ids("shm") {
            // SAFETY: removing reads no memory.
            check(unsafe { libc::shmctl(id, libc::IPC_RMID, ptr::null_mut()) })?;
        }
        for id in ids("sem") {
            // SAFETY: as above.
            check(unsafe { libc::semctl(id, 0, libc::IPC_RMID) })?;
        }
        for id in ids("msg") {
            // SAFETY: as above.
            check(unsafe { libc::msgctl(id, libc::IPC_RMID, ptr::null_mut()) })?;
        }
        for queue in fs::read_dir(QUEUES).into_iter().flatten() {
            let name = CString::new(queue?.file_name().as_bytes())?;
            // SAFETY: the string outlives the call.
            check(unsafe { libc::syscall(libc::SYS_mq_unlink, name.as_ptr()) })?;
        }
        Ok(())
    }
}

/// A kernel without that kind has no such table.
fn ids(kind: &str) -> Vec<c_int> {
    let table = fs::read_to_string(format!("/proc/sysvipc/{kind}")).unwrap_or_default();
    table.lines().filter_map(|row| row.split_whitespace().nth(1)?.parse().ok()).collect()
}
