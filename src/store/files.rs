//! Entries that a tool must read as real files, under names of its choosing.

use std::fs;
use std::io;
use std::path::PathBuf;

use super::{Key, Store, cap};

impl Store {
    fn file_folder(&self, key: Key) -> Option<PathBuf> {
        self.path(key.and("folder"))
    }

    /// The full path of a folder that holds only the file `name`, if that is there and undamaged.
    pub fn folder_with(&self, key: Key, name: &str) -> Option<PathBuf> {
        let (folder, seal) = (self.file_folder(key)?, self.get(key)?);
        let file = folder.join(name);
        let hash =
            blake3::Hasher::new().update_reader(fs::File::open(&file).ok()?).ok()?.finalize();
        cap::mark_used(&file);
        dunce::canonicalize(folder).ok().filter(|_| hash == *seal)
    }

    pub fn put_file(&self, key: Key, name: &str, bytes: &[u8]) {
        let Some(folder) = self.file_folder(key) else { return };
        let file = folder.join(name);
        if self.write(&file, &[bytes]) && open_to_all(&file, &folder).is_ok() {
            self.put(key, Key::of(bytes).as_ref());
        }
    }
}

/// The tool may run as another user.
fn open_to_all(file: &std::path::Path, folder: &std::path::Path) -> io::Result<()> {
    file.ancestors().take_while(|path| path.starts_with(folder)).try_for_each(|path| {
        let mut permissions = path.metadata()?.permissions();
        #[cfg(unix)]
        std::os::unix::fs::PermissionsExt::set_mode(&mut permissions, 0o755);
        #[cfg(not(unix))]
        permissions.set_readonly(permissions.readonly());
        fs::set_permissions(path, permissions)
    })
}
