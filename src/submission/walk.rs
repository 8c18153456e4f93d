//! Lists what is in a folder of submissions, without ever leaving it.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::text::{self, name_of};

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

/// Whether a tool made this folder, though a student may have saved work in it too.
pub fn is_generated(folder: &Path) -> bool {
    const IN_ENVIRONMENT: [&str; 6] = ["etc", "include", "lib", "lib64", "scripts", "share"];
    let name = name_of(folder).to_lowercase();
    text::is_usually_generated(&name)
        || (IN_ENVIRONMENT.contains(&name.as_str()) && folder.with_file_name("pyvenv.cfg").exists())
}

fn is_left_out(entry: &DirEntry) -> bool {
    // The root's own name says nothing of what is in it.
    let parent = if entry.depth() > 1 { entry.path().parent() } else { None };
    let parent = parent.map(name_of).unwrap_or_default();
    text::is_litter(entry.file_name())
        || (!entry.file_type().is_file()
            && entry.depth() > 0
            && text::is_tool_folder(&parent, &name_of(entry.path())))
}

pub fn list(root: &Path) -> Listing {
    let real_root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let mut listing = Listing::default();
    let entries = WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH).sort_by_file_name();
    for entry in entries.into_iter().filter_entry(|entry| !is_left_out(entry)) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                listing.unreadable.push(path.clone());
                listing.skipped.push((path, format!("cannot be read: {cause}")));
                continue;
            }
        };
        let (depth, is_folder) = (entry.depth(), entry.file_type().is_dir());
        let is_inside = !entry.path_is_symlink()
            || entry.path().canonicalize().is_ok_and(|real| real.starts_with(&real_root));
        let path = entry.into_path();
        let problem = if is_folder && depth == MAX_DEPTH {
            format!("not searched, since it is {MAX_DEPTH} folders deep")
        } else if is_folder {
            if depth == 1 {
                listing.top_folders.push(path);
            }
            continue;
        } else if !is_inside {
            "not followed, since it is a link that leaves the submissions folder".to_owned()
        } else if path.is_file() {
            listing.files.push(path);
            continue;
        } else {
            "not a regular file".to_owned()
        };
        // A virtual environment is full of links. The top folder may be a student's.
        if !path.ancestors().take(depth - 1).any(is_generated) {
            listing.skipped.push((path, problem));
        }
    }
    listing
}
