//! A run as a process group under rlimits.

use std::ffi::{CString, c_char, c_int};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

#[cfg(target_os = "macos")]
use super::macos as system;
#[cfg(target_os = "linux")]
use super::procfs as system;
use super::{Keeper, Launch, patiently, wait_until};
use crate::sandbox::meter::Sample;
use crate::sandbox::posix::{check, cpu_time, end_of};
use crate::sandbox::{Context, End, Error};

/// How soon the end of a program is noticed.
const GLANCE: Duration = Duration::from_micros(500);

pub struct Tree<'a> {
    /// Also the id of the group.
    leader: libc::pid_t,
    /// What the leader and the children that it waited for used, once it is reaped.
    used: Option<libc::rusage>,
    memory_limit: u64,
    keeper: &'a Keeper,
}

impl<'a> Tree<'a> {
    /// The inner error is why the system would not execute the program.
    pub fn spawn(launch: Launch<'a>) -> Result<io::Result<Tree<'a>>, Error> {
        let Launch { command, folder, stdio: [stdin, stdout, stderr], keeper } = launch;
        let (argv, env) = (Words::new(&command.argv)?, Words::new(&command.env)?);
        let (limits, line) = (command.limits, keeper.line().as_raw_fd());
        let enter = move || {
            set_limit(libc::RLIMIT_CPU as _, limits.cpu_backstop())?;
            set_limit(libc::RLIMIT_FSIZE as _, limits.file_backstop())?;
            set_limit(libc::RLIMIT_CORE as _, 0)?;
            // macOS refuses some sizes, and there the linker sets the stack of compiled programs.
            let _ = set_limit(libc::RLIMIT_STACK as _, limits.stack & !0xFFFF);
            // SAFETY: the id has four bytes, and both lists end with a null pointer.
            unsafe {
                // The child reports itself, so the keeper knows of it whenever the grader dies.
                if libc::write(line, libc::getpid().to_ne_bytes().as_ptr().cast(), 4) == 4 {
                    // `Command` would hand a file that is no executable to the shell.
                    libc::execve(*argv.pointers(), argv.pointers(), env.pointers());
                }
            }
            Err(io::Error::last_os_error())
        };
        let mut process = Command::new(&command.argv[0]);
        process.current_dir(folder).stdin(stdin).stdout(stdout).stderr(stderr);
        detach(&mut process);
        // SAFETY: the closure makes system calls only, and neither allocates nor locks.
        unsafe { process.pre_exec(enter) };
        // Another thread's child holds the new executable open until it executes its own.
        let is_busy = |error: &io::Error| error.kind() == io::ErrorKind::ExecutableFileBusy;
        match patiently(is_busy, || process.spawn()) {
            Ok(child) => {
                let leader = child.id() as libc::pid_t;
                Ok(Ok(Tree { leader, used: None, memory_limit: limits.memory, keeper }))
            }
            Err(refusal) => forget(keeper).map(|()| Err(refusal)).context("starting a process"),
        }
    }

    /// How the first process ended, if it does within `most`.
    pub fn wait(&mut self, most: Duration) -> io::Result<Option<End>> {
        let start = Instant::now();
        loop {
            let end = self.reap(libc::WNOHANG)?;
            if end.is_some() || start.elapsed() >= most {
                return Ok(end);
            }
            std::thread::sleep(GLANCE);
        }
    }

    /// Also says whether any of it wants to run.
    pub fn sample(&mut self) -> io::Result<(Sample, bool)> {
        system::sample(self.leader, self.memory_limit)
    }

    /// Kills what is left. Returns the CPU time and the peak memory that the system accounts for.
    pub fn end(mut self) -> io::Result<(Duration, u64)> {
        let killed = kill_group(self.leader);
        let used = loop {
            match self.used {
                Some(used) => break used,
                None => self.reap(0)?,
            };
        };
        forget(self.keeper).and(killed)?;

        // A child's peak starts from the grader's size, so only a higher one is surely its own.
        let peak = if used.ru_maxrss > own_peak() { used.ru_maxrss as u64 } else { 0 };
        Ok((cpu_time(&used), peak * system::RESIDENT_UNIT))
    }

    fn reap(&mut self, flags: c_int) -> io::Result<Option<End>> {
        let mut status = 0;
        // SAFETY: `rusage` is plain data, and both pointers are to locals that outlive the call.
        let (pid, used) = unsafe {
            let mut used: libc::rusage = std::mem::zeroed();
            (libc::wait4(self.leader, &mut status, flags, &mut used), used)
        };
        match check(pid) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
            Err(_) | Ok(0) => Ok(None),
            Ok(_) => {
                self.used = Some(used);
                Ok(Some(end_of(status)))
            }
        }
    }
}

/// C strings and a list of their addresses, made beforehand since a forked child must not allocate.
struct Words {
    _strings: Vec<CString>,
    addresses: Vec<usize>,
}

impl Words {
    fn new(words: &[String]) -> Result<Words, Error> {
        let strings: Result<Vec<_>, _> = words.iter().map(|word| CString::new(&**word)).collect();
        let strings = strings.context("reading the command")?;
        let addresses = strings.iter().map(|word| word.as_ptr() as usize).chain([0]).collect();
        Ok(Words { _strings: strings, addresses })
    }

    fn pointers(&self) -> *const *const c_char {
        self.addresses.as_ptr().cast()
    }
}

pub fn prepare_grader() {
    let _ = set_limit(libc::RLIMIT_NOFILE as _, system::DESCRIPTORS);
    // SAFETY: it installs no handler. If the signal were ignored, no child could be waited for.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// Gives the process a group of its own, out of reach of the terminal's Ctrl-C.
pub fn detach(command: &mut Command) {
    // SAFETY: the closure makes system calls only, and they touch no memory.
    unsafe {
        command.pre_exec(|| {
            // macOS cannot make a pipe close-on-exec in one step, so another thread's may be here.
            for descriptor in 3..1024 {
                libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            check(libc::setsid()).map(drop)
        })
    };
}

/// For the keeper, once the grader is gone.
pub fn end_abandoned(group: i32) {
    if group > 1 {
        let _ = kill_group(group);
    }
}

#[cfg(not(target_os = "linux"))]
pub fn is_alive(pid: u64) -> bool {
    let Ok(pid @ 1..) = libc::pid_t::try_from(pid) else { return false };
    // SAFETY: signal 0 is never sent, and the call touches no memory.
    let found = check(unsafe { libc::kill(pid, 0) });
    !found.is_err_and(|error| error.raw_os_error() == Some(libc::ESRCH))
}

fn kill_group(group: libc::pid_t) -> io::Result<()> {
    // Again and again, since a child may be born as the signal is sent.
    wait_until(|| {
        // SAFETY: the call touches no memory.
        let found_none = unsafe { libc::killpg(group, libc::SIGKILL) } < 0;
        found_none || system::is_gone(group)
    })
}

/// The group's id may be given to a stranger from now on.
fn forget(keeper: &Keeper) -> io::Result<()> {
    keeper.line().write_all(&[0; 4])
}

/// Sets the soft limit as near to `wish` as the hard one allows.
fn set_limit(resource: c_int, wish: u64) -> io::Result<()> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls get a pointer to a local of the right type.
    unsafe {
        check(libc::getrlimit(resource as _, &mut limit))?;
        limit.rlim_cur = wish.min(limit.rlim_max);
        check(libc::setrlimit(resource as _, &limit)).map(drop)
    }
}

/// With some slack, for what a child touches before it executes and for the kernel's rounding.
fn own_peak() -> libc::c_long {
    // SAFETY: `rusage` is plain data, and the pointer is to a local.
    let peak = unsafe {
        let mut used: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut used);
        used.ru_maxrss
    };
    peak + peak / 8
}
