//! The Linux sandbox. The grader re-executes itself once per program as a *keeper*, which forks
//! an *init*. Init confines itself and then starts each test; the keeper cleans up after it.
//! This file is the grader's side.

mod blob;
mod cancel;
mod cgroup;
mod channel;
mod confine;
mod init;
mod keeper;
mod landlock;
mod processes;
mod root;
mod scratch;
mod seccomp;
mod spawn;
mod watch;

use std::fmt::Display;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ExitCode, Stdio};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Command, Contents, End, Error, Files, Guards, Limits, Outcome, Policy, visible};
use channel::{Channel, Ready, Report, Setup};

pub use blob::Blob;
pub use cancel::Cancel;

/// The program name under which this executable is a keeper.
const KEEPER_NAME: &str = "leastcase-sandbox";

/// How much of an output that passed its limit is kept for showing.
const OUTPUT_SAMPLE: u64 = 4096;

/// Must be called first in `main`, while there is only one thread.
pub fn serve_if_init() -> Option<ExitCode> {
    (std::env::args_os().next()? == KEEPER_NAME).then(keeper::main)
}

pub struct Sandbox {
    channel: Channel,
    keeper: Child,
    ready: Option<Ready>,
}

impl Sandbox {
    /// Starts a sandbox with all of the policy's guards, or fails.
    pub fn start(policy: &Policy, contents: &Contents) -> Result<Sandbox, Error> {
        let sandbox = Self::launch(policy, contents)?;
        // Polling gives the same verdicts as a cgroup, so that one guard may come and go.
        if (Guards { cgroup: policy.guards.cgroup, ..sandbox.ready().guards }) != policy.guards {
            return Err(Error("a guard that worked earlier could not be set up".to_owned()));
        }
        Ok(sandbox)
    }

    /// Which of the policy's guards this system has.
    pub(super) fn try_out(policy: &Policy) -> Result<Guards, Error> {
        // Each blob takes a descriptor, and a problem may have thousands of tests.
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
        let limits = Limits {
            cpu: Duration::ZERO,
            idle: Duration::ZERO,
            memory: 0,
            stack: 0,
            output: 0,
            scratch: 4096,
        };
        Ok(Self::launch(
            policy,
            &Contents {
                files: &Files::default(),
                toolchain: &[],
                limits,
                cancel: &Cancel::default(),
            },
        )?
        .ready()
        .guards)
    }

    fn launch(policy: &Policy, contents: &Contents) -> Result<Sandbox, Error> {
        let (channel, far_end) = Channel::pair().context("making a channel")?;
        contents.cancel.cover(&channel);
        // The link still works after the executable has been replaced on disk.
        let keeper = std::process::Command::new("/proc/self/exe")
            .arg0(KEEPER_NAME)
            .env_clear()
            .stdin(far_end)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("starting its keeper")?;
        let mut sandbox = Sandbox { channel, keeper, ready: None };
        let setup = Setup {
            guards: policy.guards,
            readable: visible::readable(contents.toolchain, &policy.secrets),
            limits: contents.limits,
            temp: std::path::absolute(std::env::temp_dir())
                .context("finding the temporary folder")?,
        };
        let setup = Blob::new(&serde_json::to_vec(&setup).context("describing it")?)?;
        let files = Blob::new(&contents.files.to_bytes())?;
        sandbox.channel.send(&(), &[], &[setup.as_fd(), files.as_fd()]).context("setting it up")?;
        sandbox.ready = Some(sandbox.reply::<Ready>()?.0);
        Ok(sandbox)
    }

    fn ready(&self) -> &Ready {
        self.ready.as_ref().expect("only a sandbox that is ready is handed out")
    }

    /// Where the program's files are, as the program sees it.
    pub fn program_folder(&self) -> &str {
        &self.ready().program_folder
    }

    pub fn scratch_folder(&self) -> &str {
        &self.ready().scratch_folder
    }

    /// When this returns, every process of the run is gone and the scratch folder is empty.
    pub fn run(&mut self, command: &Command, stdin: &Blob) -> Result<Outcome, Error> {
        let stdin = stdin.reader().context("opening the input")?;
        let stdout = blob::growable().context("making room for the output")?;
        let built = command
            .is_build
            .then(blob::growable)
            .transpose()
            .context("making room for the build")?;
        let fds: Vec<_> = [&stdin, &stdout].into_iter().chain(&built).map(AsFd::as_fd).collect();
        self.channel.send(command, &[], &fds).context("asking for a run")?;
        let (Report { end, cpu, memory }, stderr) = self.reply()?;

        let kept = if end == End::OutputLimit { OUTPUT_SAMPLE } else { command.limits.output };
        let stdout = blob::read(&stdout, kept).context("reading the output")?;
        let built = built
            .map(|built| Files::from_bytes(&blob::read(&built, u64::MAX)?))
            .transpose()
            .context("reading the build")?;
        Ok(Outcome { end, cpu, memory, stdout, stderr, built: built.unwrap_or_default() })
    }

    fn reply<T: serde::de::DeserializeOwned>(&mut self) -> Result<(T, Vec<u8>), Error> {
        let message = self.channel.receive::<Result<T, Error>>().context("waiting for it")?;
        let message = message.ok_or_else(|| Error("its init process was killed".to_owned()))?;
        Ok((message.body?, message.tail))
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        channel::close(&self.channel.socket);
        let _ = self.keeper.wait();
    }
}

pub fn is_alive(pid: u64) -> bool {
    std::path::Path::new(&format!("/proc/{pid}")).exists()
}

/// The most stack that this system lets a program have.
pub fn stack_ceiling() -> u64 {
    getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX)
}

/// A signal's name, and what it usually means in a student's program.
pub fn describe_signal(signal: i32) -> String {
    let (name, meaning) = match signal {
        libc::SIGSEGV => ("SIGSEGV", "it used memory that is not its own"),
        libc::SIGBUS => ("SIGBUS", "it used an invalid address"),
        libc::SIGABRT => ("SIGABRT", "it aborted"),
        libc::SIGFPE => ("SIGFPE", "it divided an integer by zero"),
        libc::SIGILL => ("SIGILL", "it ran an invalid instruction, often from a missing `return`"),
        libc::SIGTRAP => ("SIGTRAP", "it hit a trap"),
        libc::SIGKILL => ("SIGKILL", "it was killed"),
        _ => return format!("it was ended by signal {signal}"),
    };
    format!("{meaning} ({name})")
}

trait Context<T> {
    fn context(self, step: impl Display) -> Result<T, Error>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn context(self, step: impl Display) -> Result<T, Error> {
        self.map_err(|error| Error(format!("{step}: {error}")))
    }
}

/// Turns the result of a raw system call into an error where it is negative.
fn check<T: Into<i64> + Copy>(result: T) -> io::Result<T> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
