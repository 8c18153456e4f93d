//! Clocks and gauges.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Full,
    Smoke,
}

impl Size {
    pub fn pick(self, full: usize, smoke: usize) -> usize {
        if self == Self::Full { full } else { smoke }
    }
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Each rival's median sample. They take turns, so that the machine's drift touches all alike.
pub fn interleaved<Rival: Copy>(
    rounds: usize,
    rivals: &[Rival],
    mut sample: impl FnMut(Rival) -> f64,
) -> Vec<f64> {
    let mut samples = vec![Vec::new(); rivals.len()];
    for _ in 0..rounds {
        for (&rival, samples) in rivals.iter().zip(&mut samples) {
            samples.push(sample(rival));
        }
    }
    samples.into_iter().map(median).collect()
}

/// The seconds and the standard output of a command that must succeed.
pub fn timed(command: &mut Command) -> (f64, String) {
    let start = Instant::now();
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let seconds = start.elapsed().as_secs_f64();
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    (seconds, stdout.into_owned())
}

/// Ticks that all cores have spent busy, and in all.
fn ticks() -> (f64, f64) {
    let stat = fs::read_to_string("/proc/stat").unwrap();
    let fields: Vec<f64> =
        stat.split_whitespace().skip(1).take(7).map(|field| field.parse().unwrap()).collect();
    let all: f64 = fields.iter().sum();
    (all - fields[3] - fields[4], all)
}

/// A process's peak resident size plus the tests that the kernel now holds for it, in MiB.
pub fn memory(pid: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib: u64 = status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()?;
    let files = fs::read_dir(format!("/proc/{pid}/fd")).ok()?.flatten().map(|entry| entry.path());
    let held = files.filter(|fd| {
        fs::read_link(fd).is_ok_and(|target| target.to_string_lossy().starts_with("/memfd:"))
    });
    let bytes: u64 = held.filter_map(|fd| Some(fd.metadata().ok()?.len())).sum();
    Some((kib * 1024 + bytes) as f64 / f64::from(1 << 20))
}

pub struct Watched {
    pub seconds: f64,
    pub busy_percent: f64,
    pub peak_mib: f64,
    pub stdout: Vec<u8>,
}

/// Runs a command that must succeed, with an eye on its memory and on the cores.
pub fn watched(command: &mut Command) -> Watched {
    let (before, start) = (ticks(), Instant::now());
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let (pid, mut pipe) = (child.id(), child.stdout.take().unwrap());
    let (wake, woken) = channel();
    let gauge = std::thread::spawn(move || {
        let mut peak = 0.0_f64;
        while woken.recv_timeout(Duration::from_millis(50)) != Err(RecvTimeoutError::Disconnected) {
            peak = peak.max(memory(pid).unwrap_or(0.0));
        }
        peak
    });
    // The peak may come with the report, just before the end, so each piece of it wakes the gauge.
    let mut stdout = Vec::new();
    while pipe.by_ref().take(1 << 16).read_to_end(&mut stdout).unwrap() > 0 {
        wake.send(()).unwrap();
    }
    drop(wake);
    let status = child.wait().unwrap();
    let (seconds, after) = (start.elapsed().as_secs_f64(), ticks());
    assert!(status.success(), "{command:?}: {status}");
    let busy_percent = 100.0 * (after.0 - before.0) / (after.1 - before.1);
    Watched { seconds, busy_percent, peak_mib: gauge.join().unwrap(), stdout }
}
