//! Writes a set of files into a folder, or into a zip if the name ends so.

use std::fs::File;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

use super::pending::{Pending, write_whole};
use crate::text;

/// Nothing appears, and nothing is replaced, before [`OutputFiles::finish`].
pub enum OutputFiles {
    Folder(Pending),
    /// It is made in memory, since the library prints its own complaint if a disk is full.
    Zip(Box<zip::ZipWriter<Cursor<Vec<u8>>>>, PathBuf),
}

impl OutputFiles {
    pub fn create(path: &Path) -> io::Result<OutputFiles> {
        if !text::has_extension(path, "zip") {
            return Pending::folder(path).map(OutputFiles::Folder);
        }
        Ok(OutputFiles::Zip(Box::new(zip::ZipWriter::new(Cursor::default())), path.to_owned()))
    }

    /// `name` has `/` between its parts. What starts as a script or a program gets the run bit.
    pub fn add(&mut self, name: &str, content: &[u8]) -> io::Result<()> {
        let runs = content.starts_with(b"#!") || content.starts_with(b"\x7FELF");
        let mode = if runs { 0o755 } else { 0o644 };
        match self {
            OutputFiles::Zip(zip, _) => {
                zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
                zip.write_all(content)
            }
            OutputFiles::Folder(folder) => {
                let path = folder.path().join(name);
                super::make_room_for(&path)?;
                let mut options = File::options();
                #[cfg(unix)]
                std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
                options.write(true).create(true).truncate(true).open(path)?.write_all(content)
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            OutputFiles::Zip(zip, path) => {
                let bytes = zip.finish()?.into_inner();
                write_whole(&path, |out| out.write_all(&bytes))
            }
            OutputFiles::Folder(folder) => folder.commit(),
        }
    }
}
