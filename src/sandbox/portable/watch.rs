//! Watches one running test until it ends or passes a limit.

use std::fs::File;
use std::io::{self, PipeWriter, Read};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Instant;

use super::{Cancel, Folders, PATIENCE, Tree};
use crate::memo::lock;
use crate::sandbox::meter::{INTERVAL, Meter};
use crate::sandbox::{Context, End, Error, Limits, Pulse, stderr};

pub struct Watch<'a, 'b> {
    pub limits: Limits,
    pub folders: &'a Folders,
    /// Unless it is a pipe.
    pub stdout: Option<&'a File>,
    pub cancel: &'a Cancel,
    pub go_on: Option<&'b mut dyn FnMut(Pulse) -> bool>,
}

impl Watch<'_, '_> {
    /// No process of the test is left, even on an error.
    pub fn finish(mut self, mut tree: Tree) -> Result<(End, Meter), Error> {
        let mut meter = Meter::default();
        let end = self.wait(&mut tree, &mut meter);
        let (cpu, memory) = tree.end().context("ending the program")?;
        meter.note_totals(cpu, memory);
        let end = match end? {
            // Nothing capped the folder, so it may have filled since the last sample.
            End::Exited(_) if self.scratch_is_overfull() => End::ScratchLimit,
            end => end,
        };
        Ok((meter.settle(end, self.limits, self.output_is_too_long()), meter))
    }

    fn wait(&mut self, tree: &mut Tree, meter: &mut Meter) -> Result<End, Error> {
        let mut sampled = Instant::now();
        loop {
            if self.cancel.is_cancelled() {
                return Err(Error("the run was cancelled".to_owned()));
            }
            if let Some(end) = tree.wait(INTERVAL).context("waiting for the program")? {
                return Ok(end);
            }
            let passed = sampled.elapsed();
            sampled += passed;
            let (sample, wants_to_run) = tree.sample().context("measuring the program")?;
            let pulse = meter.note(&sample, passed, || wants_to_run);
            let goes_on = self.go_on.as_mut().is_none_or(|go_on| go_on(pulse));
            let limit = meter.passed_limit(
                self.limits,
                self.output_is_too_long(),
                self.scratch_is_overfull(),
            )?;
            if let Some(end) = limit.or((!goes_on).then_some(End::Stopped)) {
                return Ok(end);
            }
        }
    }

    fn output_is_too_long(&self) -> bool {
        let is_too_long =
            |file: &File| file.metadata().is_ok_and(|it| it.len() > self.limits.output);
        self.stdout.is_some_and(is_too_long)
    }

    fn scratch_is_overfull(&self) -> bool {
        self.folders.scratch_is_overfull(self.limits)
    }
}

/// Reads standard error on a thread, since a pipe on Windows cannot be polled.
pub struct Listener {
    heard: Arc<Mutex<Vec<u8>>>,
    ended: mpsc::Receiver<()>,
}

impl Listener {
    pub fn start() -> io::Result<(Listener, PipeWriter)> {
        let ((mut reader, writer), (tell, ended)) = (io::pipe()?, mpsc::channel());
        let listener = Listener { heard: Arc::default(), ended };
        let heard = Arc::clone(&listener.heard);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = [0; 16 << 10];
            loop {
                match reader.read(&mut buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Ok(0) | Err(_) => break,
                    Ok(length) => stderr::append(&mut lock(&heard), &buffer[..length]),
                }
            }
            let _ = tell.send(());
        })?;
        Ok((listener, writer))
    }

    pub fn finish(self) -> Vec<u8> {
        // A process that left the tree may keep the pipe open for ever.
        let _ = self.ended.recv_timeout(PATIENCE);
        let mut heard = std::mem::take(&mut *lock(&self.heard));
        stderr::shorten(&mut heard);
        heard
    }
}
