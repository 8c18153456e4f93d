//! The tests that are files: `samples/` and `tests/`.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Broken, FixedTest, Problem};
use crate::document::BadFile;
use crate::input::{self, Format};
use crate::store::Key;
use crate::text::{self, has_extension};

const MAX_DEPTH: usize = 8;

/// A test's input or answer, cleaned of what an editor added.
pub fn read_data(path: &Path) -> Result<Vec<u8>, BadFile> {
    text::read_limited(path, input::MAX_BYTES)
        .and_then(text::tidy_data)
        .map_err(|error| BadFile::whole(path, error))
}

pub fn read_input(path: &Path, format: Option<&Format>) -> Result<Vec<u8>, BadFile> {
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
                let in_folder = |name: &String| {
                    prefix == "test"
                        && relative.parent().is_some_and(|parent| parent.starts_with(name))
                };
                let own_group = problem
                    .groups
                    .iter()
                    .position(|group| group.name.as_ref().is_some_and(in_folder));
                let is_sample = prefix == "sample";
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
                    key: Key::of(""),
                });
            }
        }
    }
    for index in 0..problem.fixed.len() {
        let (test, mut key) = (&problem.fixed[index], problem.fixed[index].key);
        let mut add = |content: Result<Vec<u8>, BadFile>| match content {
            Ok(content) => key = key.and(content),
            Err(bad) => broken.push(bad),
        };
        add(read_input(&test.input, problem.format_of(test)));
        test.answer.iter().for_each(|answer| add(read_data(answer)));
        problem.key = problem.key.and(&test.name).and(key);
        problem.fixed[index].key = key;
    }
    if broken.is_empty() { Ok(()) } else { Err(broken) }
}

impl Problem {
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
