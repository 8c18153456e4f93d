//! Watches one running test until it ends or passes a limit.

use std::fs::File;
use std::io::Read;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, pidfd_open};

use super::channel::{Channel, Reply, Report, Request};
use super::processes::{self, Family, Member, Reaped, Usage};
use super::scratch::Scratch;
use super::{Context, Error};
use crate::sandbox::{End, Limits, MAX_TASKS, Pulse};

const INTERVAL: Duration = Duration::from_millis(10);

/// How much is kept of the start of standard error, and of its end.
const STDERR_KEPT: usize = 24 << 10;

/// A test that gets less than one part in this many of a core is on an overloaded machine.
const WORST_SLOWDOWN: u32 = 100;

pub struct Watch<'a> {
    pub child: Pid,
    pub limits: Limits,
    pub stdout: &'a File,
    /// It must not block.
    pub stderr: File,
    pub scratch: &'a Scratch,
    pub grader: &'a mut Channel,
    /// The grader wants a pulse at each sample.
    pub is_live: bool,
}

#[derive(Default)]
struct Meter {
    family: Family,
    reaped: Usage,
    cpu: Duration,
    idle: Duration,
    /// Leaves out time in which the machine was suspended.
    elapsed: Duration,
    memory: u64,
    /// The sum over several processes at the last sample.
    shared_memory: u64,
}

impl Watch<'_> {
    /// Returns the report and standard error. No process of the test is left, even on an error.
    pub fn finish(mut self) -> Result<(Report, Vec<u8>), Error> {
        let (mut meter, mut stderr) = (Meter::default(), Vec::new());
        let end = self.wait(&mut meter, &mut stderr);
        processes::end_all(Some(self.child), &mut meter.reaped);
        while self.drain(&mut stderr) {}
        shorten(&mut stderr, 0);

        let (cpu, memory) =
            (meter.cpu.max(meter.reaped.cpu), meter.memory.max(meter.reaped.memory));
        let end = match end? {
            _ if self.output_is_too_long() => End::OutputLimit,
            End::Signaled(libc::SIGXFSZ) => End::ScratchLimit,
            _ if memory > self.limits.memory => End::MemoryLimit,
            _ if cpu > self.limits.cpu => End::CpuLimit,
            end => end,
        };
        Ok((Report { end, cpu, memory }, stderr))
    }

    fn wait(&mut self, meter: &mut Meter, stderr: &mut Vec<u8>) -> Result<End, Error> {
        // Without it (before Linux 5.3) the end is noticed at the next sample.
        let pidfd = pidfd_open(self.child, PidfdFlags::empty()).ok();
        let timeout = Timespec::try_from(INTERVAL).context("setting a timer")?;
        let mut sampled = Instant::now();
        loop {
            let exit = pidfd.as_ref().map_or(self.grader.as_fd(), AsFd::as_fd);
            let mut events = [self.grader.as_fd(), self.stderr.as_fd(), exit]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            rustix::io::retry_on_intr(|| poll(&mut events, Some(&timeout)))
                .context("waiting for the program")?;
            let [has_request, has_stderr, _] = events.map(|event| !event.revents().is_empty());
            if has_request {
                let stop = self.grader.receive::<Request>().context("reading a command")?;
                return stop.map(|_| End::Stopped).ok_or(Error("the grader is gone".to_owned()));
            }
            if has_stderr {
                self.drain(stderr);
            }
            while let Reaped::Child(pid, status) = processes::reap(&mut meter.reaped) {
                if pid == self.child.as_raw_pid() {
                    return Ok(if libc::WIFEXITED(status) {
                        End::Exited(libc::WEXITSTATUS(status))
                    } else {
                        End::Signaled(libc::WTERMSIG(status))
                    });
                }
            }
            let passed = sampled.elapsed();
            if passed >= INTERVAL {
                sampled += passed;
                if let Some(end) = self.sample(meter, passed.min(INTERVAL * 5))? {
                    return Ok(end);
                }
            }
        }
    }

    fn sample(&self, meter: &mut Meter, passed: Duration) -> Result<Option<End>, Error> {
        let members = meter.family.members();
        let cpu = meter.reaped.cpu + members.iter().map(|member| member.cpu).sum::<Duration>();
        let was_idle = cpu <= meter.cpu && !members.iter().any(Member::wants_to_run);
        if was_idle {
            meter.idle += passed;
        }
        if self.is_live {
            let pulse = Ok::<_, Error>(Reply::Pulse(Pulse { passed, was_idle }));
            self.grader.send(&pulse, &[], &[]).context("reporting")?;
        }
        meter.cpu = meter.cpu.max(cpu);
        meter.elapsed += passed;
        meter.note_memory(&members, self.limits.memory);
        if meter.elapsed > (self.limits.cpu + self.limits.idle) * WORST_SLOWDOWN {
            return Err(Error(
                "the machine is too busy to time the program; try fewer jobs".to_owned(),
            ));
        }
        let limits = [
            (self.output_is_too_long(), End::OutputLimit),
            (meter.memory > self.limits.memory, End::MemoryLimit),
            (members.iter().map(|member| member.threads).sum::<u64>() > MAX_TASKS, End::TaskLimit),
            (self.scratch.is_overfull(self.limits.scratch), End::ScratchLimit),
            (meter.cpu > self.limits.cpu, End::CpuLimit),
            (meter.idle > self.limits.idle, End::IdleLimit),
        ];
        Ok(limits.into_iter().find(|(passed, _)| *passed).map(|(_, end)| end))
    }

    fn output_is_too_long(&self) -> bool {
        self.stdout.metadata().is_ok_and(|output| output.len() > self.limits.output)
    }

    /// False if there was nothing to read.
    fn drain(&mut self, stderr: &mut Vec<u8>) -> bool {
        let mut buffer = [0; 16 << 10];
        let length = self.stderr.read(&mut buffer).unwrap_or(0);
        stderr.extend(&buffer[..length]);
        shorten(stderr, 4 * STDERR_KEPT);
        length > 0
    }
}

impl Meter {
    fn note_memory(&mut self, members: &[Member], limit: u64) {
        let sizes = || members.iter().map(|member| member.resident);
        // Forked processes share pages, so a sum that looks too large is measured properly. It
        // must last for two samples, since a child that has not yet executed shares everything.
        let shared = if members.len() > 1 && sizes().sum::<u64>() > limit {
            members.iter().map(Member::fair_share).sum()
        } else {
            0
        };
        self.memory =
            self.memory.max(sizes().max().unwrap_or(0)).max(shared.min(self.shared_memory));
        self.shared_memory = shared;
    }
}

/// Cuts out the middle once it is longer than `slack`.
fn shorten(stderr: &mut Vec<u8>, slack: usize) {
    if stderr.len() > 2 * STDERR_KEPT + slack {
        stderr.splice(STDERR_KEPT..stderr.len() - STDERR_KEPT, *b"\n[...]\n");
    }
}
