//! The patterns of `errors.toml`, for each family of compilers and runtimes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

pub static FAMILIES: LazyLock<BTreeMap<String, Family>> = LazyLock::new(|| {
    toml::from_str(include_str!("errors.toml")).expect("errors.toml is checked by a test")
});

/// Patterns are compiled when they are used, since most runs need none.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Family {
    pub(super) compile: Vec<String>,
    /// A compiler's remarks on our own flags, which would only puzzle a student.
    pub(super) noise: Option<String>,
    pub(super) frame: Option<String>,
    pub(super) innermost_last: bool,
    pub(super) out_of_memory: Option<String>,
    /// The program was built, but it has no place to start from.
    pub(super) no_entry: Option<String>,
    pub debug_env: Vec<String>,
    pub(super) causes: Vec<(String, String)>,
}

/// Those of [`FAMILIES`], which takes time to read.
pub const FAMILY_NAMES: [&str; 5] = ["gcc", "rust", "python", "java", "node"];
