//! Measures a process group on Linux.

use std::io;

use crate::sandbox::linux::processes::{self, Member};
use crate::sandbox::meter::Sample;

/// The unit of `ru_maxrss`.
pub const RESIDENT_UNIT: u64 = 1024;

/// Each blob takes a descriptor, and a problem may have thousands of tests.
pub const DESCRIPTORS: libc::rlim_t = libc::RLIM_INFINITY;

/// Also says whether any of it wants to run.
pub fn sample(group: i32, memory_limit: u64) -> io::Result<(Sample, bool)> {
    let members = processes::in_group(group);
    Ok((processes::measure(&members, memory_limit), processes::any_wants_to_run(&members)))
}

pub fn is_gone(group: i32) -> bool {
    processes::in_group(group).iter().all(Member::is_dead)
}
