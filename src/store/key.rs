//! The name of a cache entry.

use std::path::Path;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use serde::Serialize;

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
            Key::of(env!("CARGO_PKG_VERSION"))
                .and_stamp(&std::env::current_exe().unwrap_or_default())
        });
        *KEY
    }

    pub fn hex(self) -> String {
        self.0.to_hex().to_string()
    }

    /// Covers every field of `value`.
    pub fn and_value(self, value: &impl Serialize) -> Key {
        self.and(
            serde_json::to_vec(value).expect("a part of a key has only text, numbers and lists"),
        )
    }

    /// Covers a file's path, size and time, but not its content.
    pub fn and_stamp(self, file: &Path) -> Key {
        let metadata = file.metadata().ok();
        let time = metadata
            .as_ref()
            .and_then(|file| file.modified().ok()?.duration_since(UNIX_EPOCH).ok());
        self.and(file.as_os_str().as_encoded_bytes())
            .and_value(&(metadata.map(|file| file.len()), time))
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
