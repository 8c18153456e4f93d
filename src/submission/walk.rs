//! Lists what is in a folder of submissions, without ever leaving it.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::text;

pub const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// The folders directly under the root.
    pub top_folders: Vec<PathBuf>,
    /// Folders that may hold work which could not be seen.
    pub unreadable: Vec<PathBuf>,
    /// What was passed over, and why.
    pub skipped: Vec<(PathBuf, String)>,
}

pub fn list(root: &Path) -> Listing {
    let real_root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let mut listing = Listing::default();
    let entries = WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH).sort_by_file_name();
    for entry in entries.into_iter().filter_entry(|entry| !text::is_litter(entry.file_name())) {
        let (path, problem) = match entry {
            Ok(entry) if entry.file_type().is_dir() && entry.depth() == MAX_DEPTH => {
                (entry.into_path(), format!("not searched, since it is {MAX_DEPTH} folders deep"))
            }
            Ok(entry) if entry.file_type().is_dir() => {
                listing.top_folders.extend((entry.depth() == 1).then(|| entry.into_path()));
                continue;
            }
            Ok(entry)
                if entry.path_is_symlink()
                    && !entry
                        .path()
                        .canonicalize()
                        .is_ok_and(|real| real.starts_with(&real_root)) =>
            {
                (
                    entry.into_path(),
                    "not followed, since it is a link that leaves the submissions folder"
                        .to_owned(),
                )
            }
            Ok(entry) if entry.path().is_file() => {
                listing.files.push(entry.into_path());
                continue;
            }
            Ok(entry) => (entry.into_path(), "not a regular file".to_owned()),
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                listing.unreadable.push(path.clone());
                (
                    path,
                    format!(
                        "cannot be read: {}",
                        error.io_error().map_or_else(|| error.to_string(), ToString::to_string)
                    ),
                )
            }
        };
        listing.skipped.push((path, problem));
    }
    listing
}
