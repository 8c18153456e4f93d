//! File names as people and their systems make them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Made by an operating system, an editor or a tool, and never meant to be handed in.
pub fn is_litter(name: &OsStr) -> bool {
    const LITTER: [&str; 11] = [
        "__macosx",
        ".ds_store",
        "thumbs.db",
        "desktop.ini",
        "__pycache__",
        ".git",
        ".gitignore",
        ".gitkeep",
        ".idea",
        ".vscode",
        ".ipynb_checkpoints",
    ];
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with("._") || LITTER.contains(&name.as_str())
}

/// `name` in `folder`, or else the entry whose name differs from it only in letter case.
pub fn find_file(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.symlink_metadata().is_ok() {
        return Some(exact);
    }
    let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let names = listed.read_dir().ok()?.flatten().map(|entry| entry.file_name());
    names.filter(|other| other.eq_ignore_ascii_case(name)).min().map(|other| folder.join(other))
}

/// Sorts `2` before `10`.
pub fn natural_key(name: &str) -> (Vec<(usize, Vec<u8>)>, String) {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| match run.iter().position(|&byte| byte != b'0') {
        Some(start) if run[0].is_ascii_digit() => (run.len() - start, run[start..].to_vec()),
        Some(_) => (usize::MAX, run.to_ascii_lowercase()),
        None => (0, Vec::new()),
    };
    (runs.map(key).collect(), name.to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_sort_by_value() {
        let mut names = ["s10", "S3", "s2", "10", "9", "s002a"];
        names.sort_by_key(|name| super::natural_key(name));
        assert_eq!(names, ["9", "10", "s2", "s002a", "S3", "s10"]);
    }
}
