//! Finds, measures and ends the descendants of this process.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use rustix::process::{self, Pid, Signal};

use crate::sandbox::meter::Sample;

/// What reaped processes used.
#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    /// The largest resident size of any one of them.
    pub memory: u64,
}

pub enum Reaped {
    /// Its pid and its wait status.
    Child(i32, i32),
    StillRunning,
    NoneLeft,
}

pub fn reap(usage: &mut Usage) -> Reaped {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, and both pointers are to locals that outlive the call.
    let (pid, used) = unsafe {
        let mut used: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &mut status, libc::__WALL | libc::WNOHANG, &mut used), used)
    };
    match pid {
        0 => Reaped::StillRunning,
        ..0 => Reaped::NoneLeft,
        _ => {
            usage.cpu += crate::sandbox::posix::cpu_time(&used);
            usage.memory = usage.memory.max(used.ru_maxrss as u64 * 1024);
            Reaped::Child(pid, status)
        }
    }
}

/// That of all its threads, to the nanosecond.
pub fn cpu_of(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: `timespec` is plain data, and both pointers are to locals that outlive the calls.
    unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        let is_read = libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0;
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// Kills and reaps every descendant. `group` is where most of them are.
pub fn end_all(group: Option<Pid>, usage: &mut Usage) {
    loop {
        match reap(usage) {
            Reaped::NoneLeft => return,
            Reaped::Child(..) => continue,
            Reaped::StillRunning => {}
        }
        // Only as the init of a pid namespace of our own does "everyone" mean just the test.
        if process::getpid().is_init() {
            // SAFETY: the call touches no memory.
            unsafe { libc::kill(-1, libc::SIGKILL) };
        } else {
            let descendants = Family::default().members();
            // A group is killed at a stroke, however fast its members fork.
            let groups = descendants.iter().filter_map(|member| Pid::from_raw(member.group));
            for group in group.into_iter().chain(groups) {
                if group != process::getpgrp() && !group.is_init() {
                    let _ = process::kill_process_group(group, Signal::KILL);
                }
            }
            for pid in descendants.iter().filter_map(|member| Pid::from_raw(member.pid)) {
                let _ = process::kill_process(pid, Signal::KILL);
            }
        }
        // A short sleep, not a blocking wait: a child born during the scan has not been killed.
        std::thread::sleep(Duration::from_micros(200));
    }
}

/// One line of `/proc/PID/stat`.
pub struct Member {
    pub pid: i32,
    parent: i32,
    group: i32,
    state: u8,
    /// Its own and that of the children it has reaped.
    pub cpu: Duration,
    pub threads: u64,
    pub resident: u64,
}

impl Member {
    fn read(folder: &str, pid: i32) -> Option<Member> {
        let stat = fs::read(format!("{folder}/{pid}/stat")).ok()?;
        // The name before it may hold anything, brackets too.
        let after_name =
            str::from_utf8(&stat[stat.iter().rposition(|&byte| byte == b')')? + 1..]).ok()?;
        let fields: Vec<&str> = after_name.split_ascii_whitespace().collect();
        // Fields are numbered as in proc_pid_stat(5).
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        let ticks = number(14)? + number(15)? + number(16)? + number(17)?;
        Some(Member {
            pid,
            parent: number(4)? as i32,
            group: number(5)? as i32,
            state: *fields.first()?.as_bytes().first()?,
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            threads: number(20)?,
            resident: number(24)? * rustix::param::page_size() as u64,
        })
    }

    /// It has ended, and waits to be reaped.
    pub fn is_dead(&self) -> bool {
        self.state == b'Z' && self.threads <= 1
    }

    /// Whether any of its threads is running, waiting for a core, or waiting for the disk.
    fn wants_to_run(&self, has_child: bool) -> bool {
        // The wait for a child of `vfork` looks like one for the disk, and may last for ever.
        let is_busy = |member: &Member| member.state == b'R' || member.state == b'D' && !has_child;
        let tasks = format!("/proc/{}/task", self.pid);
        is_busy(self)
            || (self.threads > 1
                && numbered_entries(&tasks)
                    .filter_map(|id| Member::read(&tasks, id))
                    .any(|thread| is_busy(&thread)))
    }

    /// Its resident size with shared pages divided among their users. Slow to read.
    fn fair_share(&self) -> u64 {
        let rollup = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid));
        let share = |rollup: String| {
            rollup.lines().find_map(|line| {
                line.strip_prefix("Pss:")?.trim_end_matches("kB").trim().parse::<u64>().ok()
            })
        };
        match rollup {
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => self.resident,
            rollup => rollup.ok().and_then(share).unwrap_or(0) * 1024,
        }
    }
}

pub fn any_wants_to_run(members: &[Member]) -> bool {
    let has_child = |member: &Member| members.iter().any(|other| other.parent == member.pid);
    members.iter().any(|member| member.wants_to_run(has_child(member)))
}

/// Whether this process or thread descends from ours.
pub fn is_descendant(mut pid: i32) -> bool {
    while let Some(member) = Member::read("/proc", pid) {
        if member.parent == process::getpid().as_raw_pid() {
            return true;
        }
        pid = member.parent;
    }
    false
}

/// Whether the group has only descendants. In our session, one is proof enough.
pub fn is_own_group(group: i32) -> bool {
    group != process::getpgrp().as_raw_pid()
        && in_group(group).iter().any(|member| is_descendant(member.pid))
}

pub fn measure(members: &[Member], memory_limit: u64) -> Sample {
    let sizes = || members.iter().map(|member| member.resident);
    // Forked processes share pages, so a sum that looks too large is measured properly.
    let looks_too_large = members.len() > 1 && sizes().sum::<u64>() > memory_limit;
    Sample {
        cpu: members.iter().map(|member| member.cpu).sum(),
        largest: sizes().max().unwrap_or(0),
        together: if looks_too_large { members.iter().map(Member::fair_share).sum() } else { 0 },
        tasks: members.iter().map(|member| member.threads).sum(),
    }
}

/// The processes of a process group.
pub fn in_group(group: i32) -> Vec<Member> {
    numbered_entries("/proc")
        // SAFETY: the call touches no memory.
        .filter(|&pid| unsafe { libc::getpgid(pid) } == group)
        .filter_map(|pid| Member::read("/proc", pid))
        .collect()
}

pub fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The descendants of this process, which adopts orphans and so never loses one.
#[derive(Default)]
pub struct Family {
    /// Known not to be ours, so that they are read only once.
    strangers: HashSet<i32>,
}

impl Family {
    pub fn members(&mut self) -> Vec<Member> {
        let own = process::getpid().as_raw_pid();
        let unknown =
            numbered_entries("/proc").filter(|pid| *pid != own && !self.strangers.contains(pid));
        let mut waiting: Vec<Member> =
            unknown.filter_map(|pid| Member::read("/proc", pid)).collect();
        if own == 1 {
            return waiting;
        }
        let (mut members, mut ours) = (Vec::new(), HashSet::from([own]));
        loop {
            let before = waiting.len();
            members.extend(
                waiting.extract_if(.., |member| {
                    ours.contains(&member.parent) && ours.insert(member.pid)
                }),
            );
            waiting.retain(|other| {
                !((other.parent == 0 || self.strangers.contains(&other.parent))
                    && self.strangers.insert(other.pid))
            });
            if waiting.len() == before {
                return members;
            }
        }
    }
}
