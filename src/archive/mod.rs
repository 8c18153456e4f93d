//! Unpacks other people's archives without trusting them, and writes our own.

mod unpack;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

use crate::text;

pub use unpack::{Budget, unpack};

/// The name less its extension, if it is that of an archive, of a kind that can be opened or not.
pub fn stem(path: &Path) -> Option<String> {
    let name = text::name_of(path);
    let ends = [".zip", ".tar", ".tgz", ".tar.gz", ".rar", ".7z", ".tar.xz", ".tar.bz2"];
    ends.iter().find_map(|end| {
        let (stem, own) = name.split_at_checked(name.len().checked_sub(end.len())?)?;
        own.eq_ignore_ascii_case(end).then(|| stem.to_owned())
    })
}

/// A temporary folder that is closed to other users, since what is unpacked may be secret.
pub fn scratch() -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("leastcase-").tempdir()
}

/// Where a set of files goes: into a folder, or into a zip if the name ends so.
pub enum Parcel {
    Folder(PathBuf),
    Zip(Box<zip::ZipWriter<std::fs::File>>),
}

impl Parcel {
    pub fn create(path: &Path) -> io::Result<Parcel> {
        if text::has_extension(path, "zip") {
            return Ok(Parcel::Zip(Box::new(zip::ZipWriter::new(std::fs::File::create(path)?))));
        }
        std::fs::create_dir_all(path).map(|()| Parcel::Folder(path.to_owned()))
    }

    /// `name` has `/` between its parts. What starts as a script or a program gets the run bit.
    pub fn add(&mut self, name: &str, content: &[u8]) -> io::Result<()> {
        let runs = content.starts_with(b"#!") || content.starts_with(b"\x7FELF");
        let mode = if runs { 0o755 } else { 0o644 };
        match self {
            Parcel::Zip(zip) => {
                zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
                zip.write_all(content)
            }
            Parcel::Folder(folder) => {
                let path = folder.join(name);
                std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
                let mut options = std::fs::File::options();
                #[cfg(unix)]
                std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
                options.write(true).create(true).truncate(true).open(path)?.write_all(content)
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Parcel::Zip(zip) => Ok(zip.finish().map(drop)?),
            Parcel::Folder(_) => Ok(()),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn no_other_user_can_enter_a_scratch_folder() {
        let folder = super::scratch().unwrap();
        assert_eq!(folder.path().metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}
