//! Starts one test. The child shares init's memory until it executes, as in `posix_spawn`,
//! because copying init's page tables would cost more than a small test does.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::process::{self, Pid, Resource, Rlimit, Signal};

use super::seccomp::OwnFilter;
use super::{Context, Error, check, landlock};
use crate::sandbox::Command;

pub struct Restraints {
    pub ruleset: Option<OwnedFd>,
    pub own_filter: Option<OwnFilter>,
}

pub struct Spawner {
    restraints: Restraints,
    /// The child's stack. `u128` gives it the alignment that a stack needs.
    stack: Vec<u128>,
}

/// All that the child needs, made beforehand since it must not allocate.
struct Launch<'a> {
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: CString,
    stdio: [BorrowedFd<'a>; 3],
    limits: [(Resource, u64); 3],
    restraints: &'a mut Restraints,
    /// A server must see every process that a run leaves behind.
    adopts_orphans: bool,
    /// Set by the child: it could not be confined, or it could not be executed.
    unconfined: Option<io::Error>,
    refused: Option<io::Error>,
}

impl Spawner {
    pub fn new(restraints: Restraints) -> Self {
        Self { restraints, stack: vec![0; 4096] }
    }

    /// Returns the child, which must be reaped, and why it was not executed if it was not.
    pub fn spawn(
        &mut self,
        command: &Command,
        folder: &Path,
        stdio: [BorrowedFd; 3],
    ) -> Result<(Pid, Option<io::Error>), Error> {
        let c_strings = |words: &[String]| {
            words
                .iter()
                .map(|word| CString::new(word.as_str()))
                .collect::<Result<Vec<_>, _>>()
                .context("reading the command")
        };
        let pointers = |words: &[CString]| {
            words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect()
        };
        let (argv, env, limits) =
            (c_strings(&command.argv)?, c_strings(&command.env)?, command.limits);
        let mut launch = Launch {
            argv: pointers(&argv),
            env: pointers(&env),
            folder: CString::new(folder.as_os_str().as_bytes())
                .context("reading the folder's name")?,
            stdio,
            limits: [
                (Resource::Cpu, limits.cpu_backstop()),
                (Resource::Fsize, limits.file_backstop()),
                (Resource::Stack, limits.stack),
            ],
            restraints: &mut self.restraints,
            adopts_orphans: command.server.is_some(),
            unconfined: None,
            refused: None,
        };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: `CLONE_VFORK` suspends this thread until the child has executed or exited,
        // and we have set no signal handlers. So the child alone uses `launch` and the stack,
        // and both outlive it.
        let pid = unsafe {
            libc::clone(
                child,
                self.stack.as_mut_ptr_range().end.cast(),
                flags,
                (&raw mut launch).cast(),
            )
        };
        let pid = Pid::from_raw(check(pid).context("starting a process")?)
            .expect("`clone` gives the parent a positive pid");
        launch
            .unconfined
            .map_or(Ok((pid, launch.refused)), |error| Err(error).context("confining the program"))
    }
}

extern "C" fn child(launch: *mut c_void) -> c_int {
    // SAFETY: it is the `Launch` of the suspended parent.
    let launch = unsafe { &mut *launch.cast::<Launch>() };
    launch.unconfined = launch.confine().err();
    if launch.unconfined.is_none() {
        // SAFETY: both arrays end with a null pointer, and the parent keeps their strings alive.
        unsafe { libc::execve(launch.argv[0], launch.argv.as_ptr(), launch.env.as_ptr()) };
        launch.refused = Some(io::Error::last_os_error());
    }
    127
}

impl Launch<'_> {
    fn confine(&mut self) -> io::Result<()> {
        let [stdin, stdout, stderr] = self.stdio;
        rustix::stdio::dup2_stdin(stdin)?;
        rustix::stdio::dup2_stdout(stdout)?;
        rustix::stdio::dup2_stderr(stderr)?;
        process::chdir(self.folder.as_c_str())?;
        process::setpgid(None, None)?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if self.adopts_orphans {
            process::set_child_subreaper(Some(process::getpid()))?;
        }
        for (resource, wish) in self.limits {
            let ceiling = process::getrlimit(resource).maximum;
            let limit = Some(wish.min(ceiling.unwrap_or(u64::MAX)));
            // Many solutions raise their own stack limit, and must not fail for it.
            let maximum = if resource == Resource::Stack { ceiling } else { limit };
            process::setrlimit(resource, Rlimit { current: limit, maximum })?;
        }
        if let Some(ruleset) = &self.restraints.ruleset {
            landlock::restrict_this_thread(ruleset)?;
        }
        if let Some(filter) = &mut self.restraints.own_filter {
            filter.apply(process::getpid().as_raw_pid() as u32)?;
        }
        Ok(())
    }
}
