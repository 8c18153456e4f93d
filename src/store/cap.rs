//! Keeps the cache under its cap, by removing what was used longest ago.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::Store;
use crate::text::{self, MIB};

const DEFAULT_CAP: u64 = 2048 * MIB;

/// A file takes whole blocks of this size.
const BLOCK: u64 = 4096;

/// Holds an estimate of the cache's size, so that it is measured only when it seems full.
const TALLY: &str = "size";

/// An entry's time of use is no finer than this, so that most reads write nothing.
const FRESH: Duration = Duration::from_secs(3600);

pub fn mark_used(entry: &Path) {
    let age = entry.metadata().and_then(|file| file.modified()).map(|time| time.elapsed());
    if matches!(age, Ok(Ok(age)) if age > FRESH) {
        let _ = File::options()
            .append(true)
            .open(entry)
            .and_then(|file| file.set_modified(SystemTime::now()));
    }
}

impl Store {
    /// `LEASTCASE_CACHE_SIZE`, or else the default.
    pub fn chosen_cap() -> Result<u64, String> {
        let chosen = std::env::var("LEASTCASE_CACHE_SIZE").ok().filter(|size| !size.is_empty());
        chosen.map_or(Ok(DEFAULT_CAP), |size| {
            text::parse_size(&size).ok_or_else(|| {
                format!(
                    "LEASTCASE_CACHE_SIZE is `{}`, but must be a size such as `500 MiB`",
                    text::escape(size)
                )
            })
        })
    }

    /// Each entry's time of use, size and path.
    fn entries(&self) -> Vec<(SystemTime, u64, PathBuf)> {
        let all = self.folder.iter().flat_map(|folder| WalkDir::new(folder.join("entries")));
        let describe = |entry: walkdir::DirEntry| {
            let file = entry.path().symlink_metadata().ok().filter(|file| file.is_file())?;
            Some((file.modified().ok()?, file.len().next_multiple_of(BLOCK), entry.into_path()))
        };
        all.flatten().filter_map(describe).collect()
    }

    pub fn size(&self) -> u64 {
        self.entries().iter().map(|(_, bytes, _)| bytes).sum()
    }

    /// Removes only what is ours, since the folder may have been chosen carelessly.
    pub fn clean(&self) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let _ = fs::remove_file(folder.join(TALLY));
        let is_ours = |path: &PathBuf| u8::from_str_radix(&text::name_of(path), 16).is_ok();
        text::entries(&folder.join("entries"))
            .into_iter()
            .filter(is_ours)
            .try_for_each(fs::remove_dir_all)
    }

    pub(super) fn count(&self, bytes: u64) {
        let bytes = bytes.next_multiple_of(BLOCK);
        if self.untallied.fetch_add(bytes, Relaxed) + bytes > self.cap / 16 {
            self.tally();
        }
    }

    fn tally(&self) {
        let added = self.untallied.swap(0, Relaxed);
        if added == 0 {
            return;
        }
        let Some(folder) = &self.folder else { return };
        let path = folder.join(TALLY);
        let known = fs::read_to_string(&path).ok().and_then(|size| size.parse::<u64>().ok());
        let size = known.map(|size| size.saturating_add(added)).filter(|&size| size <= self.cap);
        let _ = fs::write(path, size.unwrap_or_else(|| self.trim()).to_string());
    }

    /// Leaves some room, so that it is not needed again at once. Returns the size.
    fn trim(&self) -> u64 {
        let mut entries = self.entries();
        entries.sort();
        let mut size: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
        for (_, bytes, path) in entries {
            if size > self.cap / 4 * 3 && fs::remove_file(path).is_ok() {
                size -= bytes;
            }
        }
        size
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.tally();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Key;

    #[test]
    fn what_was_used_longest_ago_goes_first() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(Some(folder.path().into()), 40 * BLOCK);
        let key = |number: u8| Key::of([number]);
        for number in 0..30 {
            store.put(key(number), b"old");
            let file = File::options().append(true).open(store.path(key(number)).unwrap()).unwrap();
            file.set_modified(SystemTime::now() - 2 * FRESH).unwrap();
        }
        store.get(key(7)).unwrap();
        (30..55).for_each(|number| store.put(key(number), b"new"));
        assert!(store.size() <= 40 * BLOCK);
        assert!((30..55).chain([7]).all(|number| store.get(key(number)).is_some()));
    }
}
