//! The keeper: makes the namespaces, forks init, and removes what is left when init ends.
//! It stays outside the sandbox's root and cgroup, so it can still clean those up.

use std::fs::{self, File};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::PermissionsExt;
use std::process::ExitCode;

use rustix::net::{self, AddressFamily, SocketType};
use rustix::process::{self, Pid, WaitOptions};
use rustix::thread::UnshareFlags;

use super::cgroup::Cgroup;
use super::channel::{Channel, Ready, Setup};
use super::confine::INNER_ID;
use super::{Context, Error, blob, check, confine, init, processes, root, scratch};

pub fn main() -> ExitCode {
    forget_the_grader();
    let Ok(socket) = std::io::stdin().as_fd().try_clone_to_owned() else {
        return ExitCode::FAILURE;
    };
    let mut channel = Channel::new(socket);
    match keep(&mut channel) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = channel.send(&Err::<Ready, _>(error), &[], &[]);
            ExitCode::FAILURE
        }
    }
}

fn keep(channel: &mut Channel) -> Result<(), Error> {
    let Some(message) = channel.receive::<()>().context("reading its set-up")? else {
        return Ok(());
    };
    let [setup, files]: [File; 2] =
        message.files.try_into().map_err(|_| Error("its set-up was incomplete".to_owned()))?;
    let setup: Setup =
        serde_json::from_slice(&blob::read(&setup, u64::MAX).context("reading its set-up")?)
            .context("reading its set-up")?;

    let cgroup = if setup.guards.cgroup { Cgroup::create(&setup.limits) } else { None };
    let own_pid = std::process::id();
    let mut folder = None;
    let has_own_user = if setup.guards.namespaces {
        let has_own_user = enter_namespaces()?;
        // Programs then only lack a network to talk to themselves over.
        let _ = raise_loopback();
        has_own_user
    } else {
        let made = tempfile::Builder::new()
            .prefix("leastcase-")
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir_in(&setup.temp);
        folder = Some(made.context(format_args!(
            "making a folder in {} (set TMPDIR to use another)",
            setup.temp.display()
        ))?);
        false
    };
    process::set_child_subreaper(Some(process::getpid())).context("adopting orphans")?;

    // SAFETY: this process has one thread, so the child may do anything that the parent could.
    let Some(child) = Pid::from_raw(check(unsafe { libc::fork() }).context("starting init")?)
    else {
        let prepared = confine::Prepared {
            folder: folder.as_ref().map(|folder| folder.path()),
            cgroup: cgroup.as_ref(),
            has_own_user,
            keeper_pid: own_pid,
        };
        init::main(channel, &setup, files, &prepared)
    };
    let _ = rustix::io::retry_on_intr(|| process::waitpid(Some(child), WaitOptions::empty()));
    processes::end_all(None, &mut processes::Usage::default());
    if let Some(folder) = &folder {
        // A run that was cut short may have left what a plain removal would fail on.
        let _ = scratch::wipe(&folder.path().join(root::SCRATCH));
    }
    Ok(())
}

/// Returns whether that took a user namespace, which root does not need.
fn enter_namespaces() -> Result<bool, Error> {
    let others =
        UnshareFlags::NEWPID | UnshareFlags::NEWNET | UnshareFlags::NEWIPC | UnshareFlags::NEWUTS;
    let (uid, gid) = (process::geteuid(), process::getegid());
    if uid.is_root() && super::root::unshare(others).is_ok() {
        return Ok(false);
    }
    super::root::unshare(UnshareFlags::NEWUSER | others).context("making a user namespace")?;
    fs::write("/proc/self/setgroups", "deny")
        .and_then(|()| fs::write("/proc/self/uid_map", format!("{INNER_ID} {} 1", uid.as_raw())))
        .and_then(|()| fs::write("/proc/self/gid_map", format!("{INNER_ID} {} 1", gid.as_raw())))
        .context("setting up a user namespace")?;
    Ok(true)
}

fn raise_loopback() -> std::io::Result<()> {
    let socket = net::socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: `ifreq` is plain data, and is what this request reads.
    check(unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
        request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
        libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &raw const request)
    })?;
    // Or a closed connection would keep its port from the next test.
    fs::write("/proc/sys/net/ipv4/tcp_max_tw_buckets", "0")
}

/// Drops what a process inherits, so that no verdict depends on how the grader was started.
fn forget_the_grader() {
    // Ctrl-C must reach the grader alone: its death is our signal to clean up.
    let _ = process::setsid();
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let inherited: Vec<i32> = processes::numbered_entries("/proc/self/fd").collect();
    // SAFETY: nothing in this process owns a descriptor above 2 yet, and it has no signal
    // handler that it relies on. The set is initialised by `sigemptyset` before it is read.
    unsafe {
        for fd in inherited.into_iter().filter(|&fd| fd > 2) {
            libc::close(fd);
        }
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}
