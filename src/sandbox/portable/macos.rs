//! Measures a process group on macOS, through libproc.

use std::io;
use std::sync::LazyLock;
use std::time::Duration;

use crate::sandbox::MAX_TASKS;
use crate::sandbox::meter::Sample;

/// The unit of `ru_maxrss`.
pub const RESIDENT_UNIT: u64 = 1;

/// `OPEN_MAX`, the most that every version grants. A shell starts with 256.
pub const DESCRIPTORS: libc::rlim_t = 10240;

/// Also says whether any of it wants to run.
pub fn sample(group: i32, _memory_limit: u64) -> io::Result<(Sample, bool)> {
    let (mut sample, mut wants_to_run) = (Sample::default(), false);
    for pid in members(group)? {
        let Some(used) = usage(pid) else { continue };
        sample.cpu += duration(
            used.ri_user_time
                + used.ri_system_time
                + used.ri_child_user_time
                + used.ri_child_system_time,
        );
        let Some(task) = task(pid) else { continue };
        // The footprint leaves out shared libraries, and counts pages that were compressed.
        sample.largest = sample.largest.max(used.ri_phys_footprint);
        sample.together += used.ri_phys_footprint;
        sample.tasks += task.pti_threadnum as u64;
        wants_to_run |= task.pti_numrunning > 0;
    }
    Ok((sample, wants_to_run))
}

pub fn is_gone(group: i32) -> bool {
    members(group).is_ok_and(|members| members.into_iter().all(|pid| task(pid).is_none()))
}

/// Of a group that is far over the limit on tasks, only enough to show that.
fn members(group: i32) -> io::Result<Vec<libc::pid_t>> {
    let mut pids = vec![0; 4 * MAX_TASKS as usize];
    let bytes = size_of_val(&pids[..]) as libc::c_int;
    // SAFETY: the buffer has that many bytes.
    if unsafe { libc::proc_listpgrppids(group, pids.as_mut_ptr().cast(), bytes) } < 0 {
        return Err(io::Error::last_os_error());
    }
    pids.retain(|&pid| pid > 0);
    Ok(pids)
}

fn usage(pid: libc::pid_t) -> Option<libc::rusage_info_v2> {
    // SAFETY: the record is plain data, and is the one that this flavour fills. The parameter is
    // declared as a pointer to a pointer, but is the record's own address.
    unsafe {
        let mut used: libc::rusage_info_v2 = std::mem::zeroed();
        (libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut used).cast()) == 0)
            .then_some(used)
    }
}

/// `None` once the process has ended.
fn task(pid: libc::pid_t) -> Option<libc::proc_taskinfo> {
    let bytes = size_of::<libc::proc_taskinfo>() as libc::c_int;
    // SAFETY: the record is plain data of that size.
    unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        (libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), bytes) == bytes)
            .then_some(task)
    }
}

/// A tick is a nanosecond on Intel, but not on Apple silicon.
#[expect(deprecated, reason = "one call is not worth the `mach2` crate")]
fn duration(ticks: u64) -> Duration {
    static TICK: LazyLock<(u64, u64)> = LazyLock::new(|| {
        let mut base = libc::mach_timebase_info { numer: 1, denom: 1 };
        // SAFETY: the pointer is to a local of the right type.
        unsafe { libc::mach_timebase_info(&mut base) };
        (base.numer.into(), base.denom.into())
    });
    Duration::from_nanos(ticks.saturating_mul(TICK.0) / TICK.1)
}
