//! The steps by which init confines itself, in the order that makes each one safe.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rustix::process::{self, DumpableBehavior, Gid, Resource, Rlimit, Uid};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::cgroup::Cgroup;
use super::channel::Setup;
use super::spawn::Restraints;
use super::supervisor::{Duties, Supervisor};
use super::{Context, Error, blob, landlock, root, seccomp};
use crate::sandbox::{Files, Guards, MAX_TASKS};

/// Far above the ids of real users. Each sandbox adds its keeper's pid.
const SPARE_IDS: u32 = 0x7000_0000;

/// Who programs are inside a user namespace. Not being 0 is what loses them their capabilities.
pub const INNER_ID: u32 = 1000;

/// What the keeper prepared.
pub struct Prepared<'a> {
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
    pub supervisor: Option<Supervisor>,
}

pub fn confine(setup: &Setup, files: File, prepared: &Prepared) -> Result<Confined, Error> {
    let install_files = |folder: &Path| install(files, folder).context("copying the program in");
    let id = if prepared.has_own_user { INNER_ID } else { SPARE_IDS + prepared.keeper_pid };
    let can_supervise = setup.guards.supervisor && setup.guards.seccomp && can_supervise();
    let base = match prepared.folder {
        None => root::enter(setup, id, install_files).map(|()| Path::new("/"))?,
        Some(folder) => {
            install_files(&folder.join(root::PROGRAM))?;
            fs::create_dir(folder.join(root::SCRATCH))
                .context("making the scratch folder")
                .map(|()| folder)?
        }
    };
    let (program_folder, scratch_folder) = (base.join(root::PROGRAM), base.join(root::SCRATCH));
    let namespaces = prepared.folder.is_none();

    let cgroup = prepared.cgroup.is_some_and(Cgroup::join);
    let mut landlock_version = if setup.guards.landlock { landlock::version() } else { 0 };
    // In namespaces it is only a second line of defence, and not worth failing `rename` for.
    if namespaces && landlock_version < landlock::ALLOWS_MOVES {
        landlock_version = 0;
    }
    let ruleset = if landlock_version > 0 {
        landlock::ruleset(namespaces, &setup.readable, &program_folder, &scratch_folder)?
    } else {
        None
    };
    let counts_alone = if prepared.has_own_user {
        // Before, the limit counted all of a user's processes, in every namespace.
        kernel_is_at_least([5, 14])
    } else {
        namespaces && become_a_spare_user(id)
    };
    // The limit also counts init, its supervisor, and in a user namespace the keeper.
    let own_tasks = 1 + u64::from(can_supervise) + u64::from(prepared.has_own_user);
    set_lasting_limits(counts_alone.then_some(own_tasks));
    drop_privileges().context("dropping privileges")?;
    // Or what a test's process leaves behind would go to the keeper, and live through the next test.
    process::set_child_subreaper(Some(process::getpid())).context("adopting orphans")?;

    let signals_are_confined = namespaces || landlock_version >= landlock::COVERS_SIGNALS;
    let duties = Duties {
        has_namespaces: namespaces,
        redirects_temp: if namespaces { root::lacks_temp(setup) } else { ruleset.is_some() },
        checks_signals: !signals_are_confined,
    };
    let (supervisor, supervised) = if can_supervise {
        Supervisor::start(duties, &scratch_folder, ruleset.as_ref())?.unzip()
    } else {
        (None, None)
    };
    let filter = seccomp::AllowList {
        supervised,
        has_namespaces: namespaces,
        signals_are_confined,
        truncating_is_confined: namespaces || landlock_version >= landlock::COVERS_TRUNCATING,
    };
    let seccomp = setup.guards.seccomp && filter.apply();
    let own_filter = (seccomp && !namespaces && supervisor.is_none())
        .then(|| seccomp::OwnFilter::new(signals_are_confined))
        .transpose()?;
    let guards = Guards {
        namespaces,
        landlock: ruleset.is_some(),
        seccomp,
        cgroup,
        supervisor: supervisor.is_some(),
    };
    Ok(Confined {
        guards,
        program_folder,
        scratch_folder,
        restraints: Restraints { ruleset, own_filter },
        supervisor,
    })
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
fn become_a_spare_user(id: u32) -> bool {
    let (uid, gid) = (Uid::from_raw(id), Gid::from_raw(id));
    thread::set_thread_groups(&[]).is_ok()
        && thread::set_thread_res_gid(gid, gid, gid).is_ok()
        && thread::set_thread_res_uid(uid, uid, uid).is_ok()
}

/// The supervisor hands out descriptors, and reads its descendants' memory, which Yama may forbid.
fn can_supervise() -> bool {
    let scope = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    kernel_is_at_least([5, 9]) && !matches!(scope.trim(), "2" | "3")
}

fn kernel_is_at_least(wanted: [u32; 2]) -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    version[..] >= wanted[..]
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
