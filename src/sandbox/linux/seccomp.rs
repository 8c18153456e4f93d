//! Which system calls a program may make. The rest fail with `ENOSYS`, which runtimes take
//! for an old kernel and work around.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use super::{Context, Error};

/// A call is matched if all the conditions of any one alternative hold, or if it has none.
pub type Rules = BTreeMap<i64, Vec<SeccompRule>>;

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Files, within what the mounts and Landlock allow. Changing a mode, an owner, a time or an
    // attribute is left to the supervisor: Landlock does not cover those.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_openat, SYS_close, SYS_close_range, SYS_lseek, SYS_fstat, SYS_newfstatat, SYS_statx,
    SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat,
    SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_preadv2, SYS_pwritev2, SYS_sendfile, SYS_copy_file_range, SYS_splice, SYS_tee, SYS_fadvise64,
    SYS_readahead, SYS_inotify_init1, SYS_inotify_add_watch, SYS_inotify_rm_watch,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_mlock, SYS_munlock,
    // Processes, threads and signals.
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_rseq,
    SYS_set_tid_address, SYS_set_robust_list, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_setpgid, SYS_setsid, SYS_prctl, SYS_execveat,
    SYS_landlock_restrict_self, SYS_pidfd_open, SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigaction,
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_signalfd4,
    // With no capabilities, these can only keep the ids as they are. `make` asks for that.
    SYS_setuid, SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid,
    // Waiting, and talking over the sockets that it has.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_getitimer, SYS_setitimer, SYS_timer_create,
    SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown,
    SYS_getsockname, SYS_getsockopt, SYS_setsockopt, SYS_getpeername, SYS_accept, SYS_accept4,
    SYS_sendmmsg, SYS_recvmmsg, SYS_timer_getoverrun, SYS_timerfd_gettime, SYS_epoll_pwait2,
    // Questions.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_uname,
    SYS_sysinfo, SYS_getrusage, SYS_times, SYS_getpriority, SYS_getcpu, SYS_getrandom,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_sched_rr_get_interval,
];

/// Older forms of the calls above.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_HERE: &[c_long] = &[
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_unlink,
    SYS_rmdir, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2, SYS_pipe, SYS_fork,
    SYS_vfork, SYS_arch_prctl, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_pause,
    SYS_alarm, SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_inotify_init,
];

/// `renameat`, `getrlimit` and `setrlimit`, which the libc crate does not name on all of these.
#[cfg(not(target_arch = "x86_64"))]
const HARMLESS_HERE: &[c_long] = &[38, 163, 164];

/// For what the supervisor lets a program make in an IPC namespace.
#[rustfmt::skip]
const ON_IPC: &[c_long] = &[
    SYS_shmat, SYS_shmdt, SYS_shmctl, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_msgsnd, SYS_msgrcv,
    SYS_msgctl, SYS_mq_unlink, SYS_mq_timedsend, SYS_mq_timedreceive, SYS_mq_getsetattr,
];

const MORE_SIGNALS: &[c_long] =
    &[SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_pidfd_send_signal];

const F_SETOWN_EX: c_int = 15;

pub fn rule(conditions: &[(u8, SeccompCmpOp, u64)]) -> Result<SeccompRule, BackendError> {
    let condition = |(argument, op, value): &(u8, SeccompCmpOp, u64)| {
        SeccompCondition::new(*argument, SeccompCmpArgLen::Dword, op.clone(), *value)
    };
    SeccompRule::new(conditions.iter().map(condition).collect::<Result<_, _>>()?)
}

pub fn compile(
    rules: Rules,
    unmatched: SeccompAction,
    matched: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(rules, unmatched, matched, std::env::consts::ARCH.try_into()?)?.try_into()
}

/// What the other guards leave for the filter to stop.
pub struct AllowList {
    /// The calls that go to a supervisor, if there is one.
    pub supervised: Option<Rules>,
    pub has_namespaces: bool,
    pub signals_are_confined: bool,
    pub truncating_is_confined: bool,
}

impl AllowList {
    /// Filters this thread and all that it starts. False if the system cannot.
    pub fn apply(&self) -> bool {
        let refuse = SeccompAction::Errno(ENOSYS as u32);
        let program = self.rules().and_then(|rules| compile(rules, refuse, SeccompAction::Allow));
        program.is_ok_and(|program| seccompiler::apply_filter(&program).is_ok())
    }

    fn rules(&self) -> Result<Rules, BackendError> {
        use SeccompCmpOp::MaskedEq;
        let (mut rules, mut more) = (always_allowed()?, Vec::new());
        if let Some(supervised) = &self.supervised {
            more.extend(supervised.keys());
            more.extend([SYS_umask, SYS_mkdirat]);
            #[cfg(target_arch = "x86_64")]
            more.push(SYS_mkdir);
            if self.has_namespaces {
                more.extend(ON_IPC);
            }
        } else {
            // For `OwnFilter`.
            more.push(SYS_seccomp);
            // Init cannot change modes either, so every folder must stay one that it can empty.
            rules.insert(SYS_umask, one_of(0, MaskedEq(0o700), &[0])?);
            rules.insert(SYS_mkdirat, one_of(2, MaskedEq(0o700), &[0o700])?);
            #[cfg(target_arch = "x86_64")]
            rules.insert(SYS_mkdir, one_of(1, MaskedEq(0o700), &[0o700])?);
        }
        if self.signals_are_confined {
            more.extend(MORE_SIGNALS);
        }
        rules.extend(more.into_iter().map(|call| (call, Vec::new())));
        if !self.truncating_is_confined {
            // `O_TRUNC` empties a file even if it is opened only to read, which Landlock allows.
            let opens = |flags| {
                let mut safe = one_of(flags, MaskedEq(O_TRUNC as u64), &[0])?;
                safe.extend(one_of(flags, MaskedEq(3), &[O_WRONLY as u64, O_RDWR as u64])?);
                Ok::<_, BackendError>(safe)
            };
            rules.insert(SYS_openat, opens(2)?);
            #[cfg(target_arch = "x86_64")]
            rules.insert(SYS_open, opens(1)?);
        }
        Ok(rules)
    }
}

fn one_of(
    argument: u8,
    op: SeccompCmpOp,
    values: &[u64],
) -> Result<Vec<SeccompRule>, BackendError> {
    values.iter().map(|&value| rule(&[(argument, op.clone(), value)])).collect()
}

fn always_allowed() -> Result<Rules, BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let mut rules: Rules =
        HARMLESS.iter().chain(HARMLESS_HERE).map(|&call| (call, Vec::new())).collect();

    let escapes = CLONE_NEWUSER
        | CLONE_NEWNS
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP
        | CLONE_PARENT;
    rules.insert(SYS_clone, one_of(0, MaskedEq(escapes as u64), &[0])?);
    // A datagram socket could send to any address, although it is one of a pair.
    rules.insert(
        SYS_socketpair,
        one_of(1, MaskedEq(0xF), &[SOCK_STREAM as u64, SOCK_SEQPACKET as u64])?,
    );
    // Go's linker needs this. Other modes could take room past the limit on a file's size.
    rules.insert(SYS_fallocate, one_of(1, Eq, &[0])?);
    // Mono needs this, and asks only for the ordinary policy.
    rules.insert(SYS_sched_setscheduler, one_of(1, Eq, &[SCHED_OTHER as u64])?);
    // Only its own limits, not init's.
    rules.insert(SYS_prlimit64, one_of(0, Eq, &[0])?);
    rules.insert(
        SYS_ioctl,
        one_of(
            1,
            Eq,
            &[TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX]
                .map(|request| request as u32 as u64),
        )?,
    );
    // An owner would be sent signals.
    rules.insert(
        SYS_fcntl,
        vec![rule(&[F_SETOWN, F_SETOWN_EX, F_SETLEASE].map(|command| (1, Ne, command as u64)))?],
    );
    // Named pipes and plain files, but no devices.
    let nodes = |mode| one_of(mode, MaskedEq(S_IFMT.into()), &[0, S_IFREG.into(), S_IFIFO.into()]);
    rules.insert(SYS_mknodat, nodes(2)?);
    #[cfg(target_arch = "x86_64")]
    rules.insert(SYS_mknod, nodes(1)?);
    Ok(rules)
}

/// A second filter for each test where there is neither a pid namespace nor a supervisor. It keeps
/// the test's processes in one group, which can be killed at a stroke, and if Landlock cannot confine
/// signals it allows them only to the test's first process and to that group.
pub struct OwnFilter {
    program: BpfProgram,
    /// The instructions that compare with the test's pid.
    pid_slots: Vec<usize>,
}

impl OwnFilter {
    pub fn new(signals_are_scoped: bool) -> Result<Self, Error> {
        const PLACEHOLDER: u64 = 0x7FFF_FEED;
        let build = || {
            let mut rules: Rules = [(SYS_setpgid, Vec::new()), (SYS_setsid, Vec::new())].into();
            if !signals_are_scoped {
                let other = (0, SeccompCmpOp::Ne, PLACEHOLDER);
                rules.insert(SYS_kill, vec![rule(&[other.clone(), (0, SeccompCmpOp::Ne, 0)])?]);
                for call in [SYS_tkill, SYS_tgkill] {
                    rules.insert(call, vec![rule(std::slice::from_ref(&other))?]);
                }
            }
            compile(rules, SeccompAction::Allow, SeccompAction::Errno(EPERM as u32))
        };
        let program = build().context("making a seccomp filter")?;
        let pid_slots =
            (0..program.len()).filter(|&slot| u64::from(program[slot].k) == PLACEHOLDER).collect();
        Ok(Self { program, pid_slots })
    }

    /// Does not allocate, so that it can run between `clone` and `execve`.
    pub fn apply(&mut self, pid: u32) -> std::io::Result<()> {
        for &slot in &self.pid_slots {
            self.program[slot].k = pid;
        }
        seccompiler::apply_filter(&self.program).map_err(|_| std::io::Error::last_os_error())
    }
}
