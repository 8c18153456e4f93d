//! The kernel's side of supervising: see seccomp_unotify(2).

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use libc::*;
use rustix::io::Errno;
use seccompiler::SeccompAction;

use crate::sandbox::linux::seccomp::{self, Rules};
use crate::sandbox::posix::check;

pub enum Answer {
    /// The kernel carries the call out, under the caller's own guards.
    Proceed,
    Done,
    Fail(Errno),
    /// The call returns a new descriptor for this file.
    NewFile {
        file: OwnedFd,
        close_on_exec: bool,
    },
    /// This file takes the place of the caller's `fd`.
    Replace {
        fd: c_int,
        file: OwnedFd,
        close_on_exec: bool,
    },
}

pub struct Listener(OwnedFd);

impl Listener {
    /// `None` where an outer filter has a listener already, as some containers do.
    pub fn install(rules: Rules) -> Option<Listener> {
        // The library has no name for this action, so another stands in for it.
        let mut program =
            seccomp::compile(rules, SeccompAction::Allow, SeccompAction::Trace(0)).ok()?;
        for step in &mut program {
            if u32::from(step.code) == BPF_RET | BPF_K && step.k == SECCOMP_RET_TRACE {
                step.k = SECCOMP_RET_USER_NOTIF;
            }
        }
        let program =
            sock_fprog { len: program.len().try_into().ok()?, filter: program.as_mut_ptr().cast() };
        let install = |flags: c_ulong| {
            let flags = flags | SECCOMP_FILTER_FLAG_NEW_LISTENER;
            // SAFETY: `program` points at that many instructions, in the kernel's layout.
            check(unsafe {
                syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &raw const program)
            })
        };
        // With the flag (Linux 5.19), a signal cannot make the caller repeat what we have done.
        let fd = install(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| install(0)).ok()?;
        // SAFETY: the call has just made this descriptor.
        let listener = Listener(unsafe { OwnedFd::from_raw_fd(fd as c_int) });
        // SAFETY: this request takes a number. The flag (Linux 6.6) only makes an answer quicker.
        unsafe { ioctl(listener.0.as_raw_fd(), SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
        Some(listener)
    }

    pub fn receive(&self) -> io::Result<seccomp_notif> {
        loop {
            // SAFETY: it is plain data, which the kernel wants zeroed.
            let mut notice: seccomp_notif = unsafe { std::mem::zeroed() };
            // SAFETY: the request is for this type.
            match unsafe { self.ask(SECCOMP_IOCTL_NOTIF_RECV, &mut notice) } {
                // The caller was killed meanwhile.
                Err(Errno::INTR | Errno::NOENT) => continue,
                received => return received.map(|_| notice).map_err(io::Error::from),
            }
        }
    }

    pub fn is_waiting(&self, mut id: u64) -> bool {
        // SAFETY: the request is for this type.
        unsafe { self.ask(SECCOMP_IOCTL_NOTIF_ID_VALID, &mut id) }.is_ok()
    }

    pub fn answer(&self, id: u64, answer: Answer) {
        let mut response = seccomp_notif_resp { id, val: 0, error: 0, flags: 0 };
        let result = match answer {
            Answer::Proceed => {
                response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                Ok(0)
            }
            Answer::Done => Ok(0),
            Answer::Fail(error) => Err(error),
            Answer::NewFile { file, close_on_exec } => self.give(id, &file, None, close_on_exec),
            Answer::Replace { fd, file, close_on_exec } => {
                self.give(id, &file, Some(fd), close_on_exec).map(|_| 0)
            }
        };
        match result {
            Ok(value) => response.val = value.into(),
            Err(error) => response.error = -error.raw_os_error(),
        }
        // SAFETY: the request is for this type. It fails only if the caller no longer waits.
        let _ = rustix::io::retry_on_intr(|| unsafe {
            self.ask(SECCOMP_IOCTL_NOTIF_SEND, &mut response)
        });
    }

    /// Returns the file's descriptor in the caller.
    fn give(
        &self,
        id: u64,
        file: &OwnedFd,
        place: Option<c_int>,
        close_on_exec: bool,
    ) -> Result<c_int, Errno> {
        let mut request = seccomp_notif_addfd {
            id,
            flags: if place.is_some() { SECCOMP_ADDFD_FLAG_SETFD as u32 } else { 0 },
            srcfd: file.as_raw_fd() as u32,
            newfd: place.unwrap_or(0) as u32,
            newfd_flags: if close_on_exec { O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: the request is for this type.
        unsafe { self.ask(SECCOMP_IOCTL_NOTIF_ADDFD, &mut request) }
    }

    /// # Safety
    /// `T` must be the type that `request` reads or writes.
    unsafe fn ask<T>(&self, request: Ioctl, argument: &mut T) -> Result<c_int, Errno> {
        // SAFETY: the caller vouches for the type.
        let result = unsafe { ioctl(self.0.as_raw_fd(), request, std::ptr::from_mut(argument)) };
        check(result).map_err(errno)
    }
}

const SYNC_WAKE_UP: c_ulong = 1;

pub fn errno(error: io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::IO)
}
