//! Reads zip and tar archives. Only regular files are ever made, and only inside one folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::text::{self, MIB};

const MAX_ENTRY_BYTES: u64 = 256 * MIB;

/// What an archive may unpack to, together with those inside it.
#[derive(Clone, Copy)]
pub struct Budget {
    bytes: u64,
    entries: u64,
}

impl Budget {
    /// A platform's download, or a problem package.
    pub const WHOLE: Budget = Budget { bytes: 8192 * MIB, entries: 200_000 };
    /// What one student handed in.
    pub const UPLOAD: Budget = Budget { bytes: 256 * MIB, entries: 10_000 };

    fn spend(&mut self, bytes: u64, entries: u64, whole: Budget) -> io::Result<()> {
        let (Some(bytes), Some(entries)) =
            (self.bytes.checked_sub(bytes), self.entries.checked_sub(entries))
        else {
            return Err(io::Error::other(format!(
                "it unpacks to more than {} or {} files",
                text::show_size(whole.bytes),
                whole.entries
            )));
        };
        *self = Budget { bytes, entries };
        Ok(())
    }
}

#[derive(Default)]
pub struct Unpacked {
    pub refusals: Vec<Refusal>,
    /// Each symbolic link's place and its target, for a caller that wants to copy those.
    pub links: Vec<(PathBuf, String)>,
}

/// An entry that was not unpacked.
pub struct Refusal {
    pub name: String,
    pub reason: String,
    /// Its place, if it may have been honest work, unlike a link or a path that escapes.
    pub lost: Option<PathBuf>,
}

enum Content<'a> {
    File(u64, &'a mut dyn Read),
    Link(String),
    Unreadable(String),
}

/// An error refuses the whole archive; some of it may have been unpacked by then.
pub fn unpack(archive: &Path, folder: &Path, budget: &mut Budget) -> io::Result<Unpacked> {
    let (mut file, mut head) = (BufReader::new(File::open(archive)?), Vec::new());
    file.by_ref().take(262).read_to_end(&mut head)?;
    file.rewind()?;
    super::halt_if_interrupted();
    fs::create_dir_all(folder)?;
    let mut unpacker = Unpacker { folder, whole: *budget, budget, unpacked: Unpacked::default() };
    match &head[..] {
        [b'P', b'K', ..] => unpacker.zip(file)?,
        [0x1F, 0x8B, ..] => unpacker.tar(flate2::read::GzDecoder::new(file))?,
        _ if head.ends_with(b"ustar") => unpacker.tar(file)?,
        _ => return Err(io::Error::other("it is not a zip, tar or tar.gz archive")),
    }
    Ok(unpacker.unpacked)
}

struct Unpacker<'a> {
    folder: &'a Path,
    whole: Budget,
    budget: &'a mut Budget,
    unpacked: Unpacked,
}

impl Unpacker<'_> {
    fn zip(&mut self, file: impl Read + Seek) -> io::Result<()> {
        let mut zip = zip::ZipArchive::new(file)?;
        let mut names = Vec::new();
        // Stated sizes are held to below, so a bomb is refused before anything is written.
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index)?;
            let bytes = if entry.size() <= MAX_ENTRY_BYTES { entry.size() } else { 0 };
            self.budget.spend(bytes, 1, self.whole)?;
            // Many tools write UTF-8 names without saying so.
            names.push(str::from_utf8(entry.name_raw()).map_or_else(
                |_| entry.name().map(|name| name.into_owned()),
                |name| Ok(name.to_owned()),
            )?);
        }
        for (index, name) in
            names.iter().enumerate().filter(|(_, name)| !name.ends_with(['/', '\\']))
        {
            match zip.by_index(index) {
                Ok(entry) if entry.is_symlink() => self.entry(
                    name,
                    Content::Link(io::read_to_string(entry.take(4096)).unwrap_or_default()),
                ),
                Ok(mut entry) => self.entry(name, Content::File(entry.size(), &mut entry)),
                Err(error) => self.entry(name, Content::Unreadable(error.to_string())),
            }
        }
        let (directory, mut seen) = (zip.central_directory_start(), HashSet::new());
        for name in listed_names(zip.into_inner(), directory)? {
            if !name.ends_with('/') && !seen.insert(name.clone()) {
                let reason = "a later entry has the same name".to_owned();
                self.unpacked.refusals.push(Refusal { name, reason, lost: None });
            }
        }
        Ok(())
    }

    fn tar(&mut self, stream: impl Read) -> io::Result<()> {
        // Long names and other headers are read into memory, so they count too.
        let most = self.budget.bytes + 1024 * self.budget.entries;
        for entry in tar::Archive::new(stream.take(most)).entries()? {
            let mut entry = entry?;
            let (name, kind) = (text::decode(&entry.path_bytes())?, entry.header().entry_type());
            self.budget.spend(entry.size(), 1, self.whole)?;
            if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                self.entry(&name, Content::File(entry.size(), &mut entry));
            } else if kind.is_symlink() || kind.is_hard_link() {
                self.entry(
                    &name,
                    Content::Link(text::decode(&entry.link_name_bytes().unwrap_or_default())?),
                );
            }
        }
        Ok(())
    }

    fn entry(&mut self, name: &str, content: Content) {
        let name: String = name.nfc().collect();
        let parts: Vec<&str> =
            name.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
        let is_absolute = name.starts_with(['/', '\\'])
            || parts.first().is_some_and(|first| first.len() == 2 && first.ends_with(':'));
        let path = parts
            .iter()
            .fold(self.folder.to_owned(), |path, part| path.join(text::portable_name(part)));
        let (reason, is_loss) = match content {
            _ if is_absolute || parts.contains(&"..") => {
                ("its path leaves the archive's folder".to_owned(), false)
            }
            _ if parts.is_empty() || parts.iter().any(|part| text::is_litter(part.as_ref())) => {
                return;
            }
            Content::Link(target) => {
                self.unpacked.links.push((path.clone(), target));
                ("it is a link".to_owned(), false)
            }
            Content::File(size, _) if size > MAX_ENTRY_BYTES => {
                (format!("it is larger than {}", text::show_size(MAX_ENTRY_BYTES)), true)
            }
            Content::File(size, bytes) => match write(&path, size, bytes) {
                Ok(()) => return,
                Err(error) => (format!("it cannot be unpacked ({error})"), true),
            },
            Content::Unreadable(error) => (format!("it cannot be unpacked ({error})"), true),
        };
        self.unpacked.refusals.push(Refusal { name, reason, lost: is_loss.then_some(path) });
    }
}

/// The zip library keeps only the last of several entries with one name, and does not say so.
fn listed_names(mut file: impl Read + Seek, directory: u64) -> io::Result<Vec<String>> {
    file.seek(io::SeekFrom::Start(directory))?;
    let (mut names, mut record) = (Vec::new(), [0; 46]);
    while file.read_exact(&mut record).is_ok() && record.starts_with(b"PK\x01\x02") {
        let [name, extra, comment] =
            [28, 30, 32].map(|at| usize::from(u16::from_le_bytes([record[at], record[at + 1]])));
        let mut rest = vec![0; name + extra + comment];
        file.read_exact(&mut rest)?;
        names.push(text::lossless(&rest[..name]));
    }
    Ok(names)
}

fn write(path: &Path, size: u64, bytes: &mut dyn Read) -> io::Result<()> {
    super::make_room_for(path)?;
    let mut file = File::create_new(path)?;
    let copied = io::copy(&mut bytes.take(size + 1), &mut file);
    let whole = copied.and_then(|copied| {
        (copied == size).then_some(()).ok_or_else(|| io::Error::other("its size is not as stated"))
    });
    whole.inspect_err(|_| drop(fs::remove_file(path)))
}
