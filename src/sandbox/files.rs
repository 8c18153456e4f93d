//! A few named files in memory: a program's sources, or what its build made.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, MAIN_SEPARATOR, Path};

use walkdir::WalkDir;

/// Names are relative paths with `/`, which never leave their folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Files(BTreeMap<String, Vec<u8>>);

impl Files {
    /// Whether no folder can hold files with both names.
    pub fn clash(one: &str, other: &str) -> bool {
        Path::new(one).starts_with(other) || Path::new(other).starts_with(one)
    }

    pub fn insert(&mut self, name: String, content: Vec<u8>) {
        self.0.insert(name, content);
    }

    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(name, content)| (name.as_str(), content.as_slice()))
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// The size of their contents.
    pub fn bytes(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn extend(&mut self, other: Files) {
        self.0.extend(other.0);
    }

    /// Regular files only: a link could lead to something that only the sandbox may read. What a
    /// program has put out of reach is left out, so that it cannot make the sandbox fail.
    pub(super) fn collect(folder: &Path, limit: u64) -> io::Result<Files> {
        let (mut files, mut bytes) = (Files::default(), 0);
        for entry in WalkDir::new(folder).follow_root_links(false) {
            let entry = match entry {
                Err(error) if error.depth() > 0 => continue,
                entry => entry?,
            };
            if let Some(name) =
                entry.path().strip_prefix(folder).ok().and_then(|name| name.to_str())
                && entry.file_type().is_file()
            {
                let Ok(metadata) = entry.metadata() else { continue };
                bytes += metadata.len();
                if bytes > limit {
                    return Err(io::ErrorKind::FileTooLarge.into());
                }
                match std::fs::read(entry.path()) {
                    Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
                    content => files.insert(name.replace(MAIN_SEPARATOR, "/"), content?),
                }
            }
        }
        Ok(files)
    }

    /// Each name and each content, after its length.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for field in self.iter().flat_map(|(name, content)| [name.as_bytes(), content]) {
            bytes.extend((field.len() as u64).to_le_bytes());
            bytes.extend(field);
        }
        bytes
    }

    pub fn from_bytes(mut bytes: Vec<u8>) -> io::Result<Files> {
        let field = |bytes: &[u8], at: usize| {
            let length =
                usize::try_from(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?)).ok()?;
            Some(at + 8..(at + 8).checked_add(length)?).filter(|range| range.end <= bytes.len())
        };
        let is_inside = |name: &&str| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        };
        let (mut files, mut at) = (Files::default(), 0);
        while at < bytes.len() {
            let entry = field(&bytes, at).and_then(|name| {
                let content = field(&bytes, name.end)?;
                Some((str::from_utf8(&bytes[name]).ok().filter(is_inside)?.to_owned(), content))
            });
            let (name, content) = entry.ok_or(io::ErrorKind::InvalidData)?;
            at = content.end;
            // The last keeps the buffer, since a precompiled header is too large to copy.
            if at == bytes.len() {
                bytes.drain(..content.start);
                bytes.shrink_to_fit();
                files.insert(name, bytes);
                break;
            }
            files.insert(name, bytes[content].to_vec());
        }
        Ok(files)
    }
}

impl FromIterator<(String, Vec<u8>)> for Files {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_file(name: &str) -> Files {
        Files([(name.to_owned(), b"content".to_vec())].into())
    }

    #[test]
    fn only_whole_bundles_with_safe_names_are_read() {
        let bytes = one_file("hw/Sum.class").to_bytes();
        assert_eq!(Files::from_bytes(bytes.clone()).unwrap(), one_file("hw/Sum.class"));
        assert!(Files::from_bytes(bytes[..bytes.len() - 1].to_vec()).is_err());
        assert!(Files::from_bytes(one_file("../escape").to_bytes()).is_err());
        assert!(Files::from_bytes(one_file("/absolute").to_bytes()).is_err());
    }
}
