//! The Landlock rules that each test runs under. Init stays outside them, out of a test's reach.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use super::{Context, Error, check, root};

/// Older kernels get as much of this as they know.
const WANTED: ABI = ABI::V6;

/// The first versions that let a file change folders, that cover truncating, and that keep
/// signals within a test (Linux 5.19, 6.2 and 6.12).
pub const ALLOWS_MOVES: i64 = 2;
pub const COVERS_TRUNCATING: i64 = 3;
pub const COVERS_SIGNALS: i64 = 6;

/// 0 if the kernel has no Landlock. It cannot be asked once the seccomp filter is in place.
pub fn version() -> i64 {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_FOR_VERSION) }
        .max(0)
}

/// `None` if the kernel has no Landlock.
pub fn ruleset(
    has_namespaces: bool,
    readable: &[PathBuf],
    program: &Path,
    scratch: &Path,
) -> Result<Option<OwnedFd>, Error> {
    // A rule on a link would apply to wherever it leads.
    let readable = readable
        .iter()
        .filter(|path| !path.is_symlink())
        .map(PathBuf::as_path)
        .chain(root::NAMES.map(Path::new))
        .chain([program, Path::new("/proc")]);
    let special_files = AccessFs::MakeChar | AccessFs::MakeBlock;
    let mut own_folders = vec![scratch];
    if has_namespaces {
        own_folders.push(Path::new(root::QUEUES));
    }
    let build = || {
        let mut handled = Ruleset::default().handle_access(AccessFs::from_all(WANTED))?;
        if !has_namespaces {
            handled = handled.handle_access(AccessNet::from_all(WANTED))?;
        }
        let ruleset = handled
            .scope(Scope::from_all(WANTED))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(WANTED)))?
            .add_rules(path_beneath_rules(
                root::DEVICES,
                AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate,
            ))?
            .add_rules(path_beneath_rules(
                own_folders,
                AccessFs::from_all(WANTED) & !special_files,
            ))?;
        Ok::<_, RulesetError>(ruleset.into())
    };
    build().context("making the Landlock rules")
}

/// Does not allocate, so that it can run between `clone` and `execve`.
pub fn restrict_this_thread(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes a descriptor and flags, and touches no memory.
    check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
        .map(drop)
}
