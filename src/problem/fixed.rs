//! The tests that are files: `samples/` and `tests/`.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::{Broken, FixedTest, Problem, groups};
use crate::document::BadFile;
use crate::input::{self, Format};
use crate::store::Key;
use crate::text::{self, has_extension};

const MAX_DEPTH: usize = 8;

fn read_bytes(path: &Path) -> Result<Vec<u8>, BadFile> {
    text::read_limited(path, input::MAX_BYTES).map_err(|error| BadFile::whole(path, error))
}

fn tidy(path: &Path, bytes: Vec<u8>) -> Result<Vec<u8>, BadFile> {
    text::tidy_data(bytes).map_err(|error| BadFile::whole(path, error))
}

/// A test's input or answer, cleaned of what an editor added.
pub fn read_data(path: &Path) -> Result<Vec<u8>, BadFile> {
    tidy(path, read_bytes(path)?)
}

fn read_input(path: &Path, format: Option<&Format>) -> Result<Vec<u8>, BadFile> {
    check_input(path, read_data(path)?, format)
}

/// Checks an input against the format. Stray blanks go, since they would break programs that
/// rightly rely on the statement.
pub fn check_input(
    path: &Path,
    bytes: Vec<u8>,
    format: Option<&Format>,
) -> Result<Vec<u8>, BadFile> {
    let Some(format) = format else { return Ok(bytes) };
    let text = String::from_utf8(bytes).map_err(|error| BadFile::whole(path, error))?;
    match format.validate(&text) {
        Ok(()) => Ok(format.tidy(&text).unwrap_or(text).into_bytes()),
        Err(mistake) => Err(BadFile::new(path, text, vec![mistake])),
    }
}

/// Finds and checks the tests, and makes the problem's key cover them.
pub fn add_tests(problem: &mut Problem) -> Result<(), Broken> {
    let mut broken = Vec::new();
    for (subfolder, prefix) in [("samples", "sample"), ("tests", "test")] {
        let Some(root) = text::find_file(&problem.folder, subfolder) else { continue };
        let files = list(&root).map_err(|bad| vec![bad])?;
        let key = |path: &Path, extension: &OsStr| {
            (path.with_extension(""), extension.to_ascii_lowercase())
        };
        let by_name: HashMap<_, _> = files
            .iter()
            .map(|path| (key(path, path.extension().unwrap_or_default()), path))
            .collect();
        for path in &files {
            let sibling = |extension: &str| by_name.get(&key(path, extension.as_ref())).copied();
            if has_extension(path, "ans") && sibling("in").is_none() {
                broken.push(BadFile::whole(path, "this answer has no `.in` file of the same name"));
            } else if has_extension(path, "txt") && has_extension(&path.with_extension(""), "in") {
                broken.push(BadFile::whole(
                    path,
                    "an editor added `.txt` to this test's name; remove it",
                ));
            } else if has_extension(path, "in") {
                let relative = path.strip_prefix(&root).unwrap_or(path).with_extension("");
                let is_sample = prefix == "sample";
                let folder = relative.parent().and_then(|parent| parent.iter().next());
                let own_group = match folder {
                    Some(folder) if !is_sample => problem.group_of_folder(folder),
                    _ => None,
                };
                let has_groups = problem.groups[0].name.is_some();
                let of_samples =
                    problem.groups.iter().position(|group| is_sample && group.holds_samples);
                if sibling("ans").is_none()
                    && problem.reference.is_none()
                    && problem.interactor.is_none()
                {
                    broken.push(BadFile::whole(path, "this input has no `.ans` file, and problem.toml names no `reference` to give one"));
                }
                problem.fixed.push(FixedTest {
                    name: format!(
                        "{prefix}/{}",
                        text::escape_path(&relative).replace(std::path::MAIN_SEPARATOR, "/")
                    ),
                    group: own_group.or(of_samples).unwrap_or(problem.groups.len() - 1),
                    input: path.clone(),
                    answer: sibling("ans").cloned(),
                    is_sample,
                    obeys_group: own_group.is_some(),
                    is_stray: has_groups && !is_sample && folder.is_some() && own_group.is_none(),
                    input_key: Key::of(""),
                    answer_key: None,
                });
            }
        }
    }
    for index in 0..problem.fixed.len() {
        let test = &problem.fixed[index];
        let input_key = read_input(&test.input, problem.format_of(test)).map(Key::of);
        let answer_key = test.answer.as_deref().map(key_of_answer).transpose();
        let test = &mut problem.fixed[index];
        match (input_key, answer_key) {
            (Ok(input), Ok(answer)) => (test.input_key, test.answer_key) = (input, answer),
            (input, answer) => broken.extend(input.err().into_iter().chain(answer.err())),
        }
        problem.key = problem.key.and(&test.name).and(test.key());
    }
    if broken.is_empty() { Ok(()) } else { Err(broken) }
}

/// Fails if the file is not text.
fn key_of_answer(path: &Path) -> Result<Key, BadFile> {
    let bytes = read_bytes(path)?;
    let key = Key::of(&bytes);
    tidy(path, bytes).map(|_| key)
}

/// Results are kept under the key that a file had when the problem was loaded, so no other bytes
/// may be used in its place.
fn unchanged(path: &Path, bytes: Vec<u8>, key: Key) -> Result<Vec<u8>, BadFile> {
    if Key::of(&bytes) != key {
        return Err(BadFile::whole(path, "it changed during this run; run the command again"));
    }
    Ok(bytes)
}

/// The answer that a file gives.
pub struct GivenAnswer {
    /// Cleaned of what an editor added.
    pub text: Vec<u8>,
    /// Of outputs that say just what the file does, which cleaning must not make wrong.
    pub as_saved: Vec<Key>,
}

impl FixedTest {
    /// Covers its input and its answer.
    pub fn key(&self) -> Key {
        self.answer_key.iter().fold(self.input_key, Key::and)
    }

    /// The bytes of its `.ans` file, if it has one.
    pub fn answer_file(&self) -> Result<Option<Vec<u8>>, BadFile> {
        let (Some(path), Some(key)) = (&self.answer, self.answer_key) else { return Ok(None) };
        unchanged(path, read_bytes(path)?, key).map(Some)
    }

    pub fn given_answer(&self) -> Result<Option<GivenAnswer>, BadFile> {
        let (Some(path), Some(bytes)) = (&self.answer, self.answer_file()?) else {
            return Ok(None);
        };
        let mut as_saved = Vec::from_iter(self.answer_key);
        if !bytes.ends_with(b"\n") {
            as_saved.extend(text::decode(&bytes).map(Key::of));
        }
        Ok(Some(GivenAnswer { text: tidy(path, bytes)?, as_saved }))
    }
}

impl Problem {
    /// A test's input, as programs get it.
    pub fn input_of(&self, test: &FixedTest) -> Result<Vec<u8>, BadFile> {
        unchanged(&test.input, read_input(&test.input, self.format_of(test))?, test.input_key)
    }

    /// Some systems do not keep a folder's letter case, or the form of its accents.
    fn group_of_folder(&self, folder: &OsStr) -> Option<usize> {
        let folded = |name: &str| name.nfc().collect::<String>().to_lowercase();
        let (names, folder) = (groups::names(&self.groups), folder.to_str()?);
        let alike = names.into_iter().filter(|(name, _)| folded(name) == folded(folder));
        // In doubt, a test stays hidden.
        let best = alike.min_by_key(|&(name, index)| (name != folder, !self.groups[index].hidden));
        best.map(|(_, index)| index)
    }

    /// One for each folder of tests that matches no group, since it may be a misspelt hidden one.
    pub fn stray_folder_warnings(&self) -> Vec<String> {
        let names: Vec<&str> =
            groups::names(&self.groups).into_iter().map(|(name, _)| name).collect();
        let (Some(last), Some(root)) = (names.last(), text::find_file(&self.folder, "tests"))
        else {
            return Vec::new();
        };
        let mut warnings = Vec::new();
        for folder in text::entries(&root) {
            if folder.is_dir()
                && self.group_of_folder(folder.file_name().unwrap_or_default()).is_none()
                && list(&folder)
                    .is_ok_and(|files| files.iter().any(|file| has_extension(file, "in")))
            {
                warnings.push(format!(
                    "{} matches no group, so its tests count towards `{last}`; the groups are `{}`",
                    text::escape_path(&folder),
                    names.join("`, `")
                ));
            }
        }
        warnings
    }

    /// What a test is checked against. A pack's many tests were checked when it was made.
    pub fn format_of(&self, test: &FixedTest) -> Option<&Format> {
        if self.ladder.is_some() {
            return None;
        }
        if test.obeys_group { self.groups[test.group].input.as_ref() } else { self.input.as_ref() }
    }
}

pub(super) fn list(root: &Path) -> Result<Vec<PathBuf>, BadFile> {
    let mut files = Vec::new();
    for entry in WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| !text::is_litter(entry.file_name()))
    {
        let entry = entry.map_err(|error| BadFile::whole(root, error))?;
        if entry.depth() > MAX_DEPTH {
            return Err(BadFile::whole(
                entry.path(),
                format!("tests may be at most {MAX_DEPTH} folders deep"),
            ));
        }
        files.extend((!entry.file_type().is_dir()).then(|| entry.into_path()));
    }
    files.sort_by_cached_key(|path| text::natural_key(&path.to_string_lossy()));
    Ok(files)
}
