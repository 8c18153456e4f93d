//! The name of a cache entry.

use std::sync::LazyLock;

/// A hash of everything that an entry depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(blake3::Hash);

impl Key {
    pub fn of(bytes: impl AsRef<[u8]>) -> Key {
        Key(blake3::hash(bytes.as_ref()))
    }

    /// Another build of the grader may judge or explain differently.
    pub fn of_this_build() -> Key {
        static KEY: LazyLock<Key> = LazyLock::new(|| {
            let executable = std::env::current_exe().and_then(|path| path.metadata()).ok();
            let stamp = executable.map(|file| (file.len(), file.modified().ok()));
            Key::of(format!("{} {stamp:?}", env!("CARGO_PKG_VERSION")))
        });
        *KEY
    }

    pub fn hex(self) -> String {
        self.0.to_hex().to_string()
    }

    pub fn and(self, bytes: impl AsRef<[u8]>) -> Key {
        Key(blake3::keyed_hash(self.0.as_bytes(), bytes.as_ref()))
    }
}

impl AsRef<[u8]> for Key {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}
