//! One program on its own, as a student checks it.

use std::path::{Path, PathBuf};

use super::choose::assemble;
use super::names::{self, problem_named};
use super::stage::Stage;
use super::{Handed, Receipt, Submission, Work, walk};
use crate::problem::Course;
use crate::text::name_of;

/// The problem that a lone file or folder is for, by its own name or that of a folder above it.
pub fn problem_of(course: &Course, path: &Path) -> Option<String> {
    let above = std::path::absolute(path)
        .ok()?
        .ancestors()
        .skip(1)
        .take(3)
        .map(name_of)
        .collect::<Vec<_>>();
    let mut names = [name_of(path), names::stem(path)].into_iter().chain(above);
    names.find_map(|name| problem_named(&course.names, &name)).map(|found| found.problem.to_owned())
}

/// A lone file or folder as a submission. `None` if it holds no program.
pub fn single(
    course: &Course,
    path: &Path,
    problem: &str,
    warnings: &mut Vec<String>,
) -> Option<Submission> {
    let mut stage = Stage::default();
    let files = if path.is_dir() { stage.list(path).files } else { vec![path.to_owned()] };
    let handed = assemble(course, problem, path.to_owned(), files, &mut stage);
    warnings.append(&mut stage.warnings);
    let mut handed = handed?;
    let folder = std::path::absolute(path).ok()?.parent().map(name_of).unwrap_or_default();
    let student = if problem_named(&course.names, &folder).is_some() {
        names::stem(path)
    } else {
        adopt_neighbours(course, &mut handed, path);
        folder
    };
    Some(Submission { student, problem: problem.to_owned(), work: Work::Found(handed) })
}

/// A file that is being edited, with the files beside it that belong to its program. `None` if it
/// is no source.
pub fn around(course: &Course, file: &Path, problem: &str) -> Option<Submission> {
    let language = course.languages.identify(file).filter(|language| !language.is_executable())?;
    let (folder, files) = (file.parent()?, vec![file.to_owned()]);
    let mut handed = Handed { path: file.to_owned(), language, files, receipt: Receipt::default() };
    if problem_named(&course.names, &name_of(folder)).is_none() {
        adopt_neighbours(course, &mut handed, file);
    // In `submissions/ID/`, the files beside it are other students'.
    } else if !folder.parent()?.ends_with("submissions") {
        let others = walk::list(folder).files.into_iter();
        handed.files.extend(others.filter(|other| other != file && handed.language.takes(other)));
    }
    Some(Submission {
        student: name_of(folder),
        problem: problem.to_owned(),
        work: Work::Found(handed),
    })
}

fn adopt_neighbours(course: &Course, handed: &mut Handed, file: &Path) {
    let folder = crate::text::folder_of(file);
    let is_spare = |other: &PathBuf| {
        other != file
            && handed.language.takes(other)
            && !other.is_symlink()
            && (course.languages.is_companion(other)
                || problem_named(&course.names, &names::stem(other)).is_none())
    };
    let beside =
        crate::text::entries(folder).into_iter().map(|other| file.with_file_name(name_of(&other)));
    handed.adopt(&beside.filter(is_spare).collect::<Vec<_>>());
}
