//! Watches one running test until it ends or passes a limit.

use std::fs::File;
use std::io::Read;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, pidfd_open};

use super::channel::{Channel, Reply, Report, Request};
use super::processes::{self, Family, Reaped, Usage};
use super::scratch::Scratch;
use super::typist::Typist;
use super::{Context, Error};
use crate::sandbox::meter::{INTERVAL, Meter};
use crate::sandbox::{End, Limits, stderr};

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
    pub typist: Option<Typist>,
}

#[derive(Default)]
struct Tally {
    family: Family,
    reaped: Usage,
    meter: Meter,
    samples: u64,
    /// Since the last sample. Waiting for us to type is no fault of the program's.
    was_typed_to: bool,
}

impl Watch<'_> {
    /// Returns the report and standard error. No process of the test is left, even on an error.
    pub fn finish(mut self) -> Result<(Report, Vec<u8>), Error> {
        let (mut tally, mut stderr) = (Tally::default(), Vec::new());
        let end = self.wait(&mut tally, &mut stderr);
        processes::end_all(Some(self.child), &mut tally.reaped);
        while self.drain(&mut stderr) {}
        stderr::shorten(&mut stderr);

        let Tally { mut meter, reaped, .. } = tally;
        meter.note_totals(reaped.cpu, reaped.memory);
        let end = meter.settle(end?, self.limits, self.output_is_too_long());
        let waits = self.typist.map_or(Vec::new(), |typist| typist.waits);
        Ok((Report { end, cpu: meter.cpu, memory: meter.memory, withheld: None, waits }, stderr))
    }

    fn wait(&mut self, tally: &mut Tally, stderr: &mut Vec<u8>) -> Result<End, Error> {
        // Without it (before Linux 5.3) the end is noticed at the next sample.
        let pidfd = pidfd_open(self.child, PidfdFlags::empty()).ok();
        let mut sampled = Instant::now();
        loop {
            let pause = self.typist.as_ref().map_or(INTERVAL, Typist::pause);
            let timeout = Timespec::try_from(pause).context("setting a timer")?;
            let exit = pidfd.as_ref().map_or(self.grader.as_fd(), AsFd::as_fd);
            let mut events = [self.grader.as_fd(), self.stderr.as_fd(), exit]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            // To wait afresh after each signal would let a program put the next sample off.
            if let Err(error) = poll(&mut events, Some(&timeout))
                && error != Errno::INTR
            {
                return Err(error).context("waiting for the program");
            }
            let [has_request, has_stderr, _] = events.map(|event| !event.revents().is_empty());
            if has_request {
                let stop = self.grader.receive::<Request>().context("reading a command")?;
                return stop.map(|_| End::Stopped).ok_or(Error("the grader is gone".to_owned()));
            }
            if has_stderr {
                self.drain(stderr);
            }
            while let Reaped::Child(pid, status) = processes::reap(&mut tally.reaped) {
                if pid == self.child.as_raw_pid() {
                    return Ok(crate::sandbox::posix::end_of(status));
                }
            }
            if let Some(typist) = &mut self.typist {
                tally.was_typed_to |= typist
                    .type_if_awaited(&mut tally.family, self.stdout)
                    .context("typing the input")?;
            }
            let passed = sampled.elapsed();
            if passed >= INTERVAL {
                sampled += passed;
                if let Some(end) = self.sample(tally, passed)? {
                    return Ok(end);
                }
            }
        }
    }

    fn sample(&self, tally: &mut Tally, passed: Duration) -> Result<Option<End>, Error> {
        let members = tally.family.members();
        let mut sample = processes::measure(&members, self.limits.memory);
        sample.cpu += tally.reaped.cpu;
        let was_typed_to = std::mem::take(&mut tally.was_typed_to);
        let pulse = tally
            .meter
            .note(&sample, passed, || was_typed_to || processes::any_wants_to_run(&members));
        if self.is_live {
            self.grader
                .send(&Ok::<_, Error>(Reply::Pulse(pulse)), &[], &[])
                .context("reporting")?;
        }
        tally.samples += 1;
        // A build may have thousands of files, which take too long to add up each time.
        let is_due = tally.samples.is_multiple_of(self.limits.entries / 2048 + 1);
        let scratch_is_overfull = is_due && self.scratch.is_overfull(self.limits);
        tally.meter.passed_limit(self.limits, self.output_is_too_long(), scratch_is_overfull)
    }

    fn output_is_too_long(&self) -> bool {
        self.stdout.metadata().is_ok_and(|output| output.len() > self.limits.output)
    }

    /// False if there was nothing to read.
    fn drain(&mut self, stderr: &mut Vec<u8>) -> bool {
        let mut buffer = [0; 16 << 10];
        let length = self.stderr.read(&mut buffer).unwrap_or(0);
        stderr::append(stderr, &buffer[..length]);
        length > 0
    }
}
