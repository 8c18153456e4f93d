//! Finds each student's program for each problem. Every file is either used or named in a warning.

mod names;
mod walk;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::language::Language;
use crate::problem::Course;
use crate::text::{self, name_of};
use names::problem_named;

pub struct Submission {
    pub student: String,
    pub problem: String,
    pub work: Work,
}

pub enum Work {
    Found(Handed),
    Missing,
    /// It may be in this folder, which could not be read.
    Unreadable(PathBuf),
}

/// One program.
pub struct Handed {
    /// The file, or the folder that holds the program.
    pub path: PathBuf,
    pub language: Arc<Language>,
    pub files: Vec<PathBuf>,
}

pub struct Class {
    /// One for every student and problem, in that order.
    pub submissions: Vec<Submission>,
    pub warnings: Vec<String>,
}

/// Whose a file is, and what for.
struct Claim {
    student: String,
    problem: String,
    /// The file itself, or the folder that it is a part of.
    unit: PathBuf,
    copy: u32,
}

pub fn find_class(course: &Course, root: &Path) -> Class {
    let listing = walk::list(root);
    let claim_all = |prefix: Option<&str>| {
        listing.files.iter().map(|file| claim(course, root, prefix, file)).collect::<Vec<_>>()
    };
    let mut claims = claim_all(None);
    // The root may itself be one student's folder, or one problem's.
    let own_name = root
        .canonicalize()
        .ok()
        .and_then(|root| Some(root.file_name()?.to_string_lossy().into_owned()));
    let mut students = BTreeSet::new();
    if let Some(inner) = claims
        .iter()
        .all(Option::is_none)
        .then(|| claim_all(own_name.as_deref()))
        .filter(|inner| inner.iter().any(Option::is_some))
    {
        claims = inner;
    } else {
        let folders = listing.top_folders.iter().map(|folder| name_of(folder));
        students.extend(
            folders.filter(|name| {
                problem_named(&course.names, name).is_none() && !name.starts_with('.')
            }),
        );
    }

    let mut warnings = listing.warnings;
    let mut units: BTreeMap<_, BTreeMap<_, Vec<PathBuf>>> = BTreeMap::new();
    for (file, claim) in listing.files.into_iter().zip(claims) {
        match claim {
            Some(Claim { student, problem, unit, copy }) => units
                .entry((student, problem))
                .or_default()
                .entry((unit, copy))
                .or_default()
                .push(file),
            None => warnings.push(not_a_program(&file)),
        }
    }
    let mut chosen = BTreeMap::new();
    for (key, candidates) in units {
        chosen
            .extend(choose(course, &key.1, candidates, &mut warnings).map(|handed| (key, handed)));
    }
    students.extend(chosen.keys().map(|(student, _)| student.clone()));
    let mut students: Vec<String> = students.into_iter().collect();
    students.sort_by_cached_key(|student| text::natural_key(student));

    let mut submissions = Vec::new();
    for (student, problem) in students
        .iter()
        .flat_map(|student| course.names.keys().map(move |problem| (student, problem)))
    {
        let may_hide_it = |folder: &&PathBuf| {
            [student, problem].iter().any(|name| folder.starts_with(root.join(name)))
        };
        let work = match chosen.remove(&(student.clone(), problem.clone())) {
            Some(handed) => Work::Found(handed),
            None => listing
                .unreadable
                .iter()
                .find(may_hide_it)
                .cloned()
                .map_or(Work::Missing, Work::Unreadable),
        };
        submissions.push(Submission { student: student.clone(), problem: problem.clone(), work });
    }
    warnings.sort();
    Class { submissions, warnings }
}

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
    let mut files = vec![path.to_owned()];
    if path.is_dir() {
        let listing = walk::list(path);
        files = listing.files;
        warnings.extend(listing.warnings);
    }
    let handed = assemble(course, problem, path.to_owned(), files, warnings)?;
    let folder = std::path::absolute(path).ok()?.parent().map(name_of).unwrap_or_default();
    let student =
        if problem_named(&course.names, &folder).is_some() { names::stem(path) } else { folder };
    Some(Submission { student, problem: problem.to_owned(), work: Work::Found(handed) })
}

/// A file that is being edited, with the files beside it if they are one program in a folder
/// named for the problem. `None` if it is no source.
pub fn around(course: &Course, file: &Path, problem: &str) -> Option<Submission> {
    let language = course.languages.identify(file).filter(|language| !language.is_executable())?;
    let folder = file.parent()?;
    let mut files = vec![file.to_owned()];
    // In `submissions/ID/`, the files beside it are other students'.
    if problem_named(&course.names, &name_of(folder)).is_some()
        && !folder.parent()?.ends_with("submissions")
    {
        files.extend(
            walk::list(folder)
                .files
                .into_iter()
                .filter(|other| other != file && language.takes(other)),
        );
    }
    let work = Work::Found(Handed { path: file.to_owned(), language, files });
    Some(Submission { student: name_of(folder), problem: problem.to_owned(), work })
}

fn not_a_program(file: &Path) -> String {
    format!("{}: not a program for any problem", text::escape_path(file))
}

/// Reads `STUDENT/…/ID` or `ID/STUDENT` from a file's path. `prefix` stands for the top folder.
fn claim(course: &Course, root: &Path, prefix: Option<&str>, file: &Path) -> Option<Claim> {
    let mut steps: Vec<&Path> =
        file.ancestors().take(file.strip_prefix(root).ok()?.components().count()).collect();
    let top = prefix.map(str::to_owned).or_else(|| steps.pop().map(name_of))?;
    let label = |step: &Path| if step == file { names::stem(file) } else { name_of(step) };
    let named = |step: &Path| {
        problem_named(&course.names, &name_of(step))
            .or_else(|| problem_named(&course.names, &label(step)))
    };

    if let Some(found) = problem_named(&course.names, &top) {
        let unit = *steps.last()?;
        // An executable has no extension, so a dot in its name is a part of the student's.
        let has_extension = unit == file
            && course.languages.identify(file).is_some_and(|language| {
                !language.is_executable()
                    || file
                        .extension()
                        .is_some_and(|extension| extension == "exe" || extension == "out")
            });
        let name = if has_extension { label(unit) } else { name_of(unit) };
        let (student, copy) = names::without_copy_mark(&name).unwrap_or((&name, 0));
        return Some(Claim {
            student: student.to_owned(),
            problem: found.problem.to_owned(),
            unit: unit.to_owned(),
            copy,
        });
    }
    let (unit, found) = steps.iter().rev().find_map(|step| Some((*step, named(step)?)))?;
    // A file named for one problem is that problem's, whatever folder it was put in.
    let (unit, found) = named(file)
        .filter(|own| own.problem != found.problem)
        .map_or((unit, found), |own| (file, own));
    Some(Claim {
        student: top,
        problem: found.problem.to_owned(),
        unit: unit.to_owned(),
        copy: found.copy,
    })
}

/// Of several programs for one problem: one that is not empty, a source before an executable,
/// the highest copy number, the one in the fewest folders, and then the first by name.
fn choose(
    course: &Course,
    problem: &str,
    candidates: BTreeMap<(PathBuf, u32), Vec<PathBuf>>,
    warnings: &mut Vec<String>,
) -> Option<Handed> {
    let mut programs = Vec::new();
    for ((unit, copy), files) in candidates {
        programs
            .extend(assemble(course, problem, unit, files, warnings).map(|handed| (handed, copy)));
    }
    programs.sort_by_cached_key(|(handed, copy)| {
        let is_empty = handed
            .files
            .iter()
            .all(|file| file.metadata().is_ok_and(|metadata| metadata.len() == 0));
        (
            is_empty,
            handed.language.is_executable(),
            Reverse(*copy),
            handed.path.components().count(),
        )
    });
    let mut programs = programs.into_iter().map(|(handed, _)| handed);
    let chosen = programs.next()?;
    for other in programs {
        let (other, chosen) = (text::escape_path(&other.path), text::escape_path(&chosen.path));
        warnings.push(format!("{other}: not graded, since {chosen} is also for `{problem}` (a source wins, then the highest copy number, then the first name)"));
    }
    Some(chosen)
}

/// Picks out the one program among the files of `unit`.
fn assemble(
    course: &Course,
    problem: &str,
    unit: PathBuf,
    files: Vec<PathBuf>,
    warnings: &mut Vec<String>,
) -> Option<Handed> {
    let rank = |file: &Path, language: &Language| {
        let stem = names::stem(file);
        let own = problem_named(&course.names, &stem).filter(|found| found.problem == problem);
        let is_main = own.is_some() || stem.trim_matches('_').eq_ignore_ascii_case("main");
        (
            language.is_executable(),
            language.is_script(),
            !is_main,
            Reverse(own.map_or(0, |own| own.copy)),
        )
    };
    let identified = files.iter().filter_map(|file| Some((file, course.languages.identify(file)?)));
    let Some((main, language)) = identified.min_by_key(|(file, language)| rank(file, language))
    else {
        warnings.extend(files.iter().map(|file| not_a_program(file)));
        return None;
    };
    let mut taken = vec![main.clone()];
    for file in files.iter().filter(|file| *file != main) {
        if language.takes(file) {
            taken.push(file.clone());
        } else {
            warnings.push(format!(
                "{}: not a part of the {} program beside it",
                text::escape_path(file),
                language.name
            ));
        }
    }
    Some(Handed {
        path: if taken.len() == 1 { main.clone() } else { unit },
        language,
        files: taken,
    })
}
