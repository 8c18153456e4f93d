//! The Landlock rules that each test runs under. Init stays outside them, out of a test's reach.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use super::{Context, Error, root};

/// Older kernels get as much of this as they know.
const WANTED: ABI = ABI::V6;

/// `None` if the kernel has no Landlock.
pub fn ruleset(
    readable: &[PathBuf],
    program: &Path,
    scratch: &Path,
) -> Result<Option<OwnedFd>, Error> {
    // A rule on a link would apply to wherever it leads.
    let readable = readable
        .iter()
        .filter(|path| !path.is_symlink())
        .map(PathBuf::as_path)
        .chain([program, Path::new("/proc")]);
    let special_files = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock;
    let build = || {
        let ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(WANTED))?
            .handle_access(AccessNet::from_all(WANTED))?
            .scope(Scope::from_all(WANTED))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(WANTED)))?
            .add_rules(path_beneath_rules(
                root::DEVICES,
                AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate,
            ))?
            .add_rules(path_beneath_rules(
                [scratch],
                AccessFs::from_all(WANTED) & !special_files,
            ))?;
        Ok::<_, RulesetError>(ruleset.into())
    };
    build().context("making the Landlock rules")
}

/// Whether these rules also keep a test from signalling other processes (Linux 6.12).
pub fn scopes_signals() -> bool {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement).scope(Scope::Signal).is_ok()
}
