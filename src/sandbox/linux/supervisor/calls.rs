//! Which system calls go to the supervisor, and what their arguments mean.

use libc::*;
use seccompiler::{BackendError, SeccompCmpOp};

use crate::sandbox::linux::seccomp::{Rules, rule};

/// What the kernel's own guards leave to the supervisor. A call that they cover never comes to it.
#[derive(Clone, Copy)]
pub struct Duties {
    pub has_namespaces: bool,
    /// Programs cannot write to `/tmp` and `/dev/shm`, so their files go to the scratch folder.
    pub redirects_temp: bool,
    /// Nothing else keeps signals within the run.
    pub checks_signals: bool,
}

#[rustfmt::skip]
const ALWAYS: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_truncate,
    SYS_memfd_create, SYS_socket, SYS_bind, SYS_listen, SYS_connect, SYS_shmget, SYS_semget,
    SYS_msgget, SYS_mq_open, SYS_sched_setaffinity, SYS_setpriority, SYS_sync, SYS_syncfs,
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
    #[cfg(target_arch = "x86_64")] SYS_chown,
    #[cfg(target_arch = "x86_64")] SYS_lchown,
];

#[rustfmt::skip]
const ON_NAMES: &[c_long] = &[
    SYS_mkdirat, SYS_unlinkat, SYS_linkat, SYS_renameat2, SYS_renameat,
    #[cfg(target_arch = "x86_64")] SYS_mkdir,
    #[cfg(target_arch = "x86_64")] SYS_unlink,
    #[cfg(target_arch = "x86_64")] SYS_link,
    #[cfg(target_arch = "x86_64")] SYS_rename,
];

const ON_GROUPS: &[c_long] = &[SYS_setpgid, SYS_setsid];

const SIGNALS: &[c_long] =
    &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

impl Duties {
    pub(super) fn rules(self) -> Result<Rules, BackendError> {
        let mut calls = ALWAYS.to_vec();
        if self.redirects_temp || !self.has_namespaces {
            calls.extend(ON_NAMES);
        }
        if !self.has_namespaces {
            calls.extend(ON_GROUPS);
        }
        if self.checks_signals {
            calls.extend(SIGNALS);
        }
        let mut rules: Rules = calls.into_iter().map(|call| (call, Vec::new())).collect();
        if self.redirects_temp {
            // Every program opens files to read, and that must not cost more. `shm_open` can be
            // told from the rest by its `O_NOFOLLOW`.
            let opens = |flags: u8| {
                let has = |mask: c_int, value: c_int| {
                    rule(&[(flags, SeccompCmpOp::MaskedEq(mask as u64), value as u64)])
                };
                Ok::<_, BackendError>(vec![
                    has(O_ACCMODE, O_WRONLY)?,
                    has(O_ACCMODE, O_RDWR)?,
                    has(O_CREAT, O_CREAT)?,
                    has(O_NOFOLLOW | O_DIRECTORY, O_NOFOLLOW)?,
                ])
            };
            rules.insert(SYS_openat, opens(2)?);
            #[cfg(target_arch = "x86_64")]
            rules.extend([(SYS_open, opens(1)?), (SYS_creat, Vec::new())]);
        }
        Ok(rules)
    }
}

/// A path in the caller's memory, and the descriptor of the folder that it starts from.
#[derive(Clone, Copy)]
pub struct PathAt {
    pub from: c_int,
    pub address: u64,
}

#[derive(Clone, Copy)]
pub enum FileAt {
    Descriptor(c_int),
    /// `flags` are those of `fstatat`.
    Path {
        path: PathAt,
        flags: c_int,
    },
}

#[derive(Clone, Copy)]
pub struct Bytes {
    pub address: u64,
    pub length: u32,
}

pub enum Change {
    Mode(u32),
    Owner {
        user: u32,
        group: u32,
    },
    /// The address of two times, or 0 for the present.
    Times(u64),
    Length(u64),
}

pub enum Call {
    Change {
        file: FileAt,
        change: Change,
    },
    Open {
        path: PathAt,
        flags: c_int,
        mode: u32,
    },
    MakeFolder {
        path: PathAt,
        mode: u32,
    },
    Unlink {
        path: PathAt,
    },
    Link {
        from: PathAt,
        to: PathAt,
    },
    Rename {
        from: PathAt,
        to: PathAt,
        flags: u32,
    },
    MemoryFile {
        flags: u32,
    },
    Socket {
        domain: c_int,
        kind: c_int,
        protocol: c_int,
    },
    Bind {
        fd: c_int,
        address: Bytes,
    },
    Listen {
        fd: c_int,
    },
    Connect {
        fd: c_int,
        address: Bytes,
    },
    /// `target` is read as `kill` reads it.
    OnProcess {
        target: pid_t,
    },
    /// `group` is 0 for a new one.
    Regroup {
        group: pid_t,
    },
    /// `bytes` is 0 if it only looks for one.
    MakeIpc {
        bytes: u64,
    },
    /// It would only slow the machine or the program's own timing, so it succeeds with no effect.
    Ignored,
    /// Libraries take this for a file system that has no extended attributes.
    Unsupported,
    Harmless,
}

impl Call {
    #[expect(non_upper_case_globals, reason = "the libc crate names the calls so")]
    pub fn decode(number: c_long, [a, b, c, d, e, _]: [u64; 6]) -> Call {
        let at = |from: u64, address| PathAt { from: from as c_int, address };
        let here = |address| PathAt { from: AT_FDCWD, address };
        let on_path = |path, flags: c_int, change| Call::Change {
            file: FileAt::Path { path, flags },
            change,
        };
        let on_descriptor = |change| Call::Change { file: FileAt::Descriptor(a as c_int), change };
        let owner =
            |user: u64, group: u64| Change::Owner { user: user as u32, group: group as u32 };
        let ipc = |flags: u64, bytes: u64| {
            let is_new = a as key_t == IPC_PRIVATE || flags as c_int & IPC_CREAT != 0;
            Call::MakeIpc { bytes: if is_new { bytes.max(1) } else { 0 } }
        };
        let address = Bytes { address: b, length: c as u32 };
        match number {
            SYS_fchmod => on_descriptor(Change::Mode(b as u32)),
            SYS_fchmodat => on_path(at(a, b), 0, Change::Mode(c as u32)),
            SYS_fchown => on_descriptor(owner(b, c)),
            SYS_fchownat => on_path(at(a, b), e as c_int, owner(c, d)),
            SYS_utimensat if b == 0 => on_descriptor(Change::Times(c)),
            SYS_utimensat => on_path(at(a, b), d as c_int, Change::Times(c)),
            SYS_truncate => on_path(here(a), 0, Change::Length(b)),
            SYS_openat => Call::Open { path: at(a, b), flags: c as c_int, mode: d as u32 },
            SYS_mkdirat => Call::MakeFolder { path: at(a, b), mode: c as u32 },
            SYS_unlinkat if c as c_int == 0 => Call::Unlink { path: at(a, b) },
            SYS_linkat if e as c_int == 0 => Call::Link { from: at(a, b), to: at(c, d) },
            SYS_unlinkat | SYS_linkat => Call::Harmless,
            SYS_renameat => Call::Rename { from: at(a, b), to: at(c, d), flags: 0 },
            SYS_renameat2 => Call::Rename { from: at(a, b), to: at(c, d), flags: e as u32 },
            SYS_memfd_create => Call::MemoryFile { flags: b as u32 },
            SYS_socket => {
                Call::Socket { domain: a as c_int, kind: b as c_int, protocol: c as c_int }
            }
            SYS_bind => Call::Bind { fd: a as c_int, address },
            SYS_listen => Call::Listen { fd: a as c_int },
            SYS_connect => Call::Connect { fd: a as c_int, address },
            SYS_sched_setaffinity => Call::OnProcess { target: a as pid_t },
            _ if SIGNALS.contains(&number) => Call::OnProcess { target: a as pid_t },
            SYS_setpgid => {
                Call::Regroup { group: if a as pid_t == b as pid_t { 0 } else { b as pid_t } }
            }
            SYS_setsid => Call::Regroup { group: 0 },
            SYS_shmget => ipc(c, b),
            // The kernel gives each semaphore a cache line.
            SYS_semget => ipc(c, u64::from(b as u32) * 64),
            SYS_msgget => ipc(b, 1),
            // A resource limit caps these.
            SYS_mq_open => Call::MakeIpc { bytes: 0 },
            SYS_setpriority | SYS_sync | SYS_syncfs => Call::Ignored,
            #[cfg(target_arch = "x86_64")]
            SYS_chmod => on_path(here(a), 0, Change::Mode(b as u32)),
            #[cfg(target_arch = "x86_64")]
            SYS_chown => on_path(here(a), 0, owner(b, c)),
            #[cfg(target_arch = "x86_64")]
            SYS_lchown => on_path(here(a), AT_SYMLINK_NOFOLLOW, owner(b, c)),
            #[cfg(target_arch = "x86_64")]
            SYS_open => Call::Open { path: here(a), flags: b as c_int, mode: c as u32 },
            #[cfg(target_arch = "x86_64")]
            SYS_creat => {
                Call::Open { path: here(a), flags: O_CREAT | O_WRONLY | O_TRUNC, mode: b as u32 }
            }
            #[cfg(target_arch = "x86_64")]
            SYS_mkdir => Call::MakeFolder { path: here(a), mode: b as u32 },
            #[cfg(target_arch = "x86_64")]
            SYS_unlink => Call::Unlink { path: here(a) },
            #[cfg(target_arch = "x86_64")]
            SYS_link => Call::Link { from: here(a), to: here(b) },
            #[cfg(target_arch = "x86_64")]
            SYS_rename => Call::Rename { from: here(a), to: here(b), flags: 0 },
            _ => Call::Unsupported,
        }
    }
}
