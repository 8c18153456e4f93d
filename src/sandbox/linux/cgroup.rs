//! A hard cap on memory, where a cgroup is writable. Polling judges memory everywhere; the cap
//! also stops what grows between two polls, or outside a process's resident size.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use crate::sandbox::Limits;
use crate::text::MIB;

const PREFIX: &str = "leastcase-";

/// For init, page tables and the kernel's other needs.
const SLACK: u64 = 48 * MIB;

/// The files that differ between the two versions.
struct Version {
    limit: &'static str,
    members: &'static str,
    events: &'static str,
    no_swap: (&'static str, &'static str),
}

// Moving one thread through `tasks` is milliseconds faster than moving a process.
const V1: Version = Version {
    limit: "memory.limit_in_bytes",
    members: "tasks",
    events: "memory.oom_control",
    no_swap: ("memory.swappiness", "0"),
};
const V2: Version = Version {
    limit: "memory.max",
    members: "cgroup.procs",
    events: "memory.events",
    no_swap: ("memory.swap.max", "0"),
};

/// Its files are opened early, since init leaves them behind when it changes its root.
pub struct Cgroup {
    folder: PathBuf,
    members: File,
    events: File,
}

impl Cgroup {
    pub fn create(limits: &Limits) -> Option<Cgroup> {
        let (parent, version) =
            place(Path::new("/sys/fs/cgroup"), &fs::read_to_string("/proc/self/cgroup").ok()?)?;
        sweep(&parent);
        let folder = parent.join(format!("{PREFIX}{}", std::process::id()));
        fs::create_dir(&folder).ok()?;
        // Output and scratch files are memory too, and have limits of their own.
        let cap =
            limits.memory + limits.memory / 16 + limits.largest_file() + limits.scratch + SLACK;
        let open = || {
            fs::write(folder.join(version.limit), cap.to_string())?;
            let _ = fs::write(folder.join(version.no_swap.0), version.no_swap.1);
            let members = File::options().write(true).open(folder.join(version.members))?;
            std::io::Result::Ok(Cgroup {
                members,
                events: File::open(folder.join(version.events))?,
                folder: folder.clone(),
            })
        };
        open().inspect_err(|_| drop(fs::remove_dir(&folder))).ok()
    }

    pub fn join(&self) -> bool {
        (&self.members).write_all(b"0").is_ok()
    }

    /// How many processes the cap has killed so far.
    pub fn kills(&self) -> u64 {
        let mut buffer = [0; 512];
        let length = self.events.read_at(&mut buffer, 0).unwrap_or(0);
        let events = String::from_utf8_lossy(&buffer[..length]);
        events.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.folder);
    }
}

/// Where a new cgroup gets the memory controller without escaping a limit set on the grader.
fn place(mounts: &Path, memberships: &str) -> Option<(PathBuf, &'static Version)> {
    let path_in = |controller: &str| {
        memberships.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|name| name == controller).then_some(path)
        })
    };
    if let Some(path) = path_in("memory") {
        return Some((mounts.join("memory").join(path), &V1));
    }
    // In version 2 a cgroup that holds processes cannot hand controllers down, except the root.
    let own = mounts.join(path_in("")?);
    let read =
        |folder: &Path, file: &str| fs::read_to_string(folder.join(file)).unwrap_or_default();
    let hands_down = |folder: &Path| {
        read(folder, "cgroup.subtree_control").split_whitespace().any(|name| name == "memory")
    };
    if hands_down(&own) {
        return Some((own, &V2));
    }
    let parent =
        own.parent().filter(|parent| hands_down(parent) && read(&own, V2.limit).trim() == "max")?;
    Some((parent.to_owned(), &V2))
}

/// Removes the cgroups of keepers that were killed. The kernel refuses for one still in use.
fn sweep(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        if let Some(pid) =
            entry.file_name().to_str().and_then(|name| name.strip_prefix(PREFIX)?.parse().ok())
            && !super::is_alive(pid)
        {
            let _ = fs::remove_dir(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cgroup_goes_where_it_escapes_no_limit() {
        let mounts = tempfile::tempdir().unwrap();
        let found = |memberships| {
            place(mounts.path(), memberships).map(|(path, version)| (path, version.limit))
        };
        assert_eq!(
            found("4:cpu,memory:/job\n0::/\n"),
            Some((mounts.path().join("memory/job"), V1.limit))
        );

        let (slice, scope) =
            (mounts.path().join("app.slice"), mounts.path().join("app.slice/shell.scope"));
        fs::create_dir_all(&scope).unwrap();
        fs::write(scope.join("memory.max"), "max\n").unwrap();
        assert_eq!(found("0::/app.slice/shell.scope\n"), None);
        fs::write(slice.join("cgroup.subtree_control"), "cpu memory pids\n").unwrap();
        assert_eq!(found("0::/app.slice/shell.scope\n"), Some((slice, V2.limit)));
        fs::write(scope.join("memory.max"), "1000000\n").unwrap();
        assert_eq!(found("0::/app.slice/shell.scope\n"), None);
    }
}
