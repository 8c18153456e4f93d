//! Reads from a file's path whose it is, and what for.

use std::path::{Path, PathBuf};

use super::names::{self, problem_named};
use crate::problem::Course;
use crate::text::name_of;

pub struct Claim {
    pub student: String,
    pub problem: String,
    /// The file itself, or the folder that it is a part of.
    pub unit: PathBuf,
    pub copy: u32,
}

/// What the folder at the root of some files is.
#[derive(Clone)]
pub enum Root {
    /// It holds `STUDENT/…/ID` or `ID/STUDENT`.
    Class,
    /// It is one of the folders that a class holds, and has this name.
    Named(String),
    /// It is this student's, even if a problem has the same name.
    Student(String),
}

impl Root {
    pub fn claim(&self, course: &Course, root: &Path, file: &Path) -> Option<Claim> {
        let (top, steps) = self.split(root, file)?;
        match self.problem(course, &top) {
            Some(problem) => of_problem(course, problem, file, steps.last()?),
            None => of_student(course, top, file, &steps),
        }
    }

    /// The student and the problem whose work a folder may hold, as far as its path tells.
    pub fn owners(
        &self,
        course: &Course,
        root: &Path,
        folder: &Path,
    ) -> (Option<String>, Option<String>) {
        let Some((top, steps)) = self.split(root, folder) else { return (None, None) };
        match self.problem(course, &top) {
            Some(problem) => (steps.last().map(|step| name_of(step)), Some(problem)),
            None => {
                let claim = of_student(course, top.clone(), folder, &steps);
                (Some(top), claim.map(|claim| claim.problem))
            }
        }
    }

    /// The name of the top folder, and the paths below it, the deepest first.
    fn split<'a>(&self, root: &Path, file: &'a Path) -> Option<(String, Vec<&'a Path>)> {
        let depth = file.strip_prefix(root).ok()?.components().count();
        let mut steps: Vec<&Path> = file.ancestors().take(depth).collect();
        let top = match self {
            Root::Class => name_of(steps.pop()?),
            Root::Named(name) | Root::Student(name) => name.clone(),
        };
        Some((top, steps))
    }

    fn problem(&self, course: &Course, top: &str) -> Option<String> {
        if matches!(self, Root::Student(_)) {
            return None;
        }
        problem_named(&course.names, top).map(|found| found.problem.to_owned())
    }
}

fn of_problem(course: &Course, problem: String, file: &Path, unit: &Path) -> Option<Claim> {
    // An executable has no extension, so a dot in its name is a part of the student's.
    let has_extension = unit == file
        && course.languages.identify(file).is_some_and(|language| {
            !language.is_executable()
                || file
                    .extension()
                    .is_some_and(|extension| extension == "exe" || extension == "out")
        });
    let name = if has_extension { names::stem(file) } else { name_of(unit) };
    let (student, copy) = names::without_copy_mark(&name).unwrap_or((&name, 0));
    Some(Claim { student: student.to_owned(), problem, unit: unit.to_owned(), copy })
}

fn of_student(course: &Course, student: String, file: &Path, steps: &[&Path]) -> Option<Claim> {
    let named = |step: &Path| match problem_named(&course.names, &name_of(step)) {
        None if step == file => problem_named(&course.names, &names::stem(file)),
        found => found,
    };
    let (unit, found) = steps.iter().rev().find_map(|step| Some((*step, named(step)?)))?;
    // A file named for one problem is that problem's, whatever folder it was put in.
    let (unit, found) = named(file)
        .filter(|own| own.problem != found.problem)
        .map_or((unit, found), |own| (file, own));
    Some(Claim {
        student,
        problem: found.problem.to_owned(),
        unit: unit.to_owned(),
        copy: found.copy,
    })
}
