//! The steps by which init confines itself, in the order that makes each one safe.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rustix::process::{self, DumpableBehavior, Gid, Resource, Rlimit, Uid};
use rustix::thread::{self, CapabilitySet, CapabilitySets, UnshareFlags};

use super::cgroup::Cgroup;
use super::channel::Setup;
use super::spawn::Restraints;
use super::{Context, Error, blob, landlock, root, seccomp};
use crate::sandbox::{Files, Guards, MAX_TASKS};

/// Far above the ids of real users. Each sandbox adds its keeper's pid.
const SPARE_IDS: u32 = 0x7000_0000;

/// What the keeper prepared.
pub struct Place<'a> {
    /// A private folder, where there is no mount namespace.
    pub folder: Option<&'a Path>,
    pub cgroup: Option<&'a Cgroup>,
    pub has_own_user: bool,
    pub keeper_pid: u32,
}

pub struct Confined {
    pub guards: Guards,
    pub program_folder: PathBuf,
    pub scratch_folder: PathBuf,
    /// What each test takes on besides.
    pub restraints: Restraints,
}

pub fn confine(setup: &Setup, files: File, place: &Place) -> Result<Confined, Error> {
    let install_files = |folder: &Path| install(files, folder).context("copying the program in");
    let base = match place.folder {
        None => root::enter(setup, install_files).map(|()| Path::new("/"))?,
        Some(folder) => {
            install_files(&folder.join(root::PROGRAM))?;
            fs::create_dir(folder.join(root::SCRATCH))
                .context("making the scratch folder")
                .map(|()| folder)?
        }
    };
    let (program_folder, scratch_folder) = (base.join(root::PROGRAM), base.join(root::SCRATCH));
    let namespaces = place.folder.is_none();

    let cgroup = place.cgroup.is_some_and(Cgroup::join);
    let ruleset = if setup.guards.landlock {
        landlock::ruleset(&setup.readable, &program_folder, &scratch_folder)?
    } else {
        None
    };
    let counts_alone = if place.has_own_user {
        counts_tasks_per_namespace()
    } else {
        namespaces && become_a_spare_user(place.keeper_pid)
    };
    // The limit also counts init, and in a user namespace the keeper.
    set_lasting_limits(counts_alone.then_some(1 + u64::from(place.has_own_user)));
    drop_privileges().context("dropping privileges")?;
    let seccomp = setup.guards.seccomp && seccomp::allow_only_harmless_calls();

    // Without a pid namespace, tests must stay in their process group and keep their signals there.
    let own_filter = (seccomp && !namespaces)
        .then(|| seccomp::OwnFilter::new(ruleset.is_some() && landlock::scopes_signals()))
        .transpose()?;
    let guards = Guards { namespaces, landlock: ruleset.is_some(), seccomp, cgroup };
    Ok(Confined {
        guards,
        program_folder,
        scratch_folder,
        restraints: Restraints { ruleset, own_filter },
    })
}

pub fn unshare(flags: UnshareFlags) -> rustix::io::Result<()> {
    // SAFETY: the hazard is unsharing the descriptor table between threads; we never pass `FILES`.
    unsafe { thread::unshare_unsafe(flags) }
}

fn install(files: File, folder: &Path) -> std::io::Result<()> {
    fs::create_dir(folder)?;
    for (name, content) in Files::from_bytes(blob::read(&files, u64::MAX)?)?.iter() {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        File::options().write(true).create_new(true).mode(0o555).open(path)?.write_all(content)?;
    }
    // A child's peak memory starts from ours, which the copy has just raised.
    let _ = fs::write("/proc/self/clear_refs", "5");
    Ok(())
}

/// The limit on processes does not bind root, and an id of our own is shared with nobody.
fn become_a_spare_user(keeper_pid: u32) -> bool {
    let (uid, gid) = (Uid::from_raw(SPARE_IDS + keeper_pid), Gid::from_raw(SPARE_IDS + keeper_pid));
    thread::set_thread_groups(&[]).is_ok()
        && thread::set_thread_res_gid(gid, gid, gid).is_ok()
        && thread::set_thread_res_uid(uid, uid, uid).is_ok()
}

/// Before Linux 5.14 the limit counted all of a user's processes, in every namespace.
fn counts_tasks_per_namespace() -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    version[..] >= [5, 14][..]
}

/// `own_tasks` is `None` where the limit counts other processes of the user too.
fn set_lasting_limits(own_tasks: Option<u64>) {
    let tasks = match own_tasks {
        Some(own) => Some(MAX_TASKS + own),
        None => tasks_on_the_machine().map(|tasks| tasks + 4 * MAX_TASKS),
    };
    for (resource, wish) in [
        (Resource::Nproc, tasks),
        (Resource::Core, Some(0)),
        (Resource::Nofile, Some(1024)),
        (Resource::As, None),
        (Resource::Data, None),
    ] {
        let limit = [wish, process::getrlimit(resource).maximum].into_iter().flatten().min();
        let _ = process::setrlimit(resource, Rlimit { current: limit, maximum: limit });
    }
    // SAFETY: it only sets a flag. The same addresses in every run make a program with
    // undefined behaviour fail the same way each time; some containers forbid it, which is fine.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
}

fn tasks_on_the_machine() -> Option<u64> {
    fs::read_to_string("/proc/loadavg").ok()?.split(['/', ' ']).nth(4)?.parse().ok()
}

fn drop_privileges() -> rustix::io::Result<()> {
    let none = CapabilitySet::empty();
    thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    thread::set_no_new_privs(true)?;
    // Tests run as the same user, and must not reach our memory or descriptors through /proc.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)
}
