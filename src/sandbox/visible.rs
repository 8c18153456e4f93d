//! Decides which of the machine's files a program may read.

use std::path::{Path, PathBuf};

/// What compilers and runtimes need of the system. A trailing `*` matches any ending.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib*",
    "/usr/bin",
    "/usr/include",
    "/usr/lib*",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib*",
    "/nix/store",
    "/etc/alternatives",
    "/etc/crypto-policies",
    "/etc/fpc*",
    "/etc/java*",
    "/etc/ld-musl*",
    "/etc/ld.so*",
    "/etc/localtime",
    "/etc/matplotlibrc",
    "/etc/mime.types",
    "/etc/mono",
    "/etc/os-release",
    "/etc/pki/tls/openssl.cnf",
    "/etc/protocols",
    "/etc/python*",
    "/etc/services",
    "/etc/ssl/openssl.cnf",
    "/etc/timezone",
];

/// Paths that together cover the system's folders and `toolchain`, less `secrets`.
/// None lies inside another. Some are symbolic links, which must not be followed.
pub fn readable(toolchain: &[PathBuf], secrets: &[PathBuf]) -> Vec<PathBuf> {
    let roots = SYSTEM
        .iter()
        .flat_map(|pattern| matching(Path::new(pattern)))
        .chain(toolchain.iter().cloned());
    let mut paths: Vec<PathBuf> = roots.flat_map(|root| without_secrets(root, secrets)).collect();
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}

fn matching(pattern: &Path) -> Vec<PathBuf> {
    match (pattern.parent(), pattern.to_str().and_then(|pattern| pattern.strip_suffix('*'))) {
        (Some(folder), Some(prefix)) => entries(folder)
            .filter(|path| path.to_str().is_some_and(|path| path.starts_with(prefix)))
            .collect(),
        _ => pattern.symlink_metadata().iter().map(|_| pattern.to_owned()).collect(),
    }
}

fn without_secrets(path: PathBuf, secrets: &[PathBuf]) -> Vec<PathBuf> {
    if secrets.contains(&path) {
        Vec::new()
    } else if secrets.iter().any(|secret| secret.starts_with(&path)) {
        entries(&path).flat_map(|entry| without_secrets(entry, secrets)).collect()
    } else {
        vec![path]
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.to_str().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_inside_a_toolchain_is_carved_out() {
        let root = tempfile::tempdir().unwrap();
        for folder in ["bin", "share/course/problems", "share/docs"] {
            std::fs::create_dir_all(root.path().join(folder)).unwrap();
        }
        let paths = readable(&[root.path().into()], &[root.path().join("share/course")]);
        let inside: Vec<_> =
            paths.iter().filter_map(|path| path.strip_prefix(root.path()).ok()).collect();
        assert_eq!(inside, [Path::new("bin"), Path::new("share/docs")]);
    }
}
