//! Picks the one program to grade out of a student's files.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Handed;
use super::names::{self, problem_named};
use super::stage::Stage;
use crate::language::Language;
use crate::problem::Course;
use crate::text::{self, MIB};

pub const NOT_A_PROGRAM: &str = "not a program for any problem";

/// The files of each file or folder that is named for a problem, with its copy number.
pub type Candidates = BTreeMap<(PathBuf, u32), Vec<PathBuf>>;

pub fn choose(
    course: &Course,
    problem: &str,
    candidates: Candidates,
    stage: &mut Stage,
) -> Option<Handed> {
    let mut programs = Vec::new();
    for ((unit, copy), files) in candidates {
        programs.extend(assemble(course, problem, unit, files, stage).map(|handed| (handed, copy)));
    }
    programs.sort_by_cached_key(|(handed, copy)| {
        let is_empty = |file: &PathBuf| file.metadata().is_ok_and(|metadata| metadata.len() == 0);
        (
            Reverse(handed.receipt.attempt),
            handed.files.iter().all(is_empty),
            handed.language.is_executable(),
            Reverse((handed.receipt.serial, *copy)),
            handed.path.components().count(),
        )
    });
    let mut programs = programs.into_iter().map(|(handed, _)| handed);
    let chosen = programs.next()?;
    for other in programs {
        let rule = if other.receipt.order() < chosen.receipt.order() {
            "the later upload wins"
        } else {
            "a source wins, then the highest copy number, then the first name"
        };
        stage.warnings.push(format!(
            "{}: not graded, since {} is also for `{problem}` ({rule})",
            text::escape_path(&other.path),
            text::escape_path(&chosen.path)
        ));
    }
    Some(chosen)
}

/// Picks out the one program among the files of `unit`.
pub fn assemble(
    course: &Course,
    problem: &str,
    unit: PathBuf,
    files: Vec<PathBuf>,
    stage: &mut Stage,
) -> Option<Handed> {
    let rank = |file: &Path, language: &Language| {
        let stem = names::stem(file);
        let own = problem_named(&course.names, &stem).filter(|found| found.problem == problem);
        let is_main = own.is_some() || stem.trim_matches('_').eq_ignore_ascii_case("main");
        (
            language.is_executable(),
            language.is_script(),
            !is_main,
            Reverse((own.map_or(0, |own| own.copy), stage.receipt(file).serial)),
        )
    };
    let identified = files.iter().filter_map(|file| Some((file, course.languages.identify(file)?)));
    let Some((main, language)) = identified.min_by_key(|(file, language)| rank(file, language))
    else {
        files.iter().for_each(|file| stage.warn(file, NOT_A_PROGRAM));
        return None;
    };
    let mut taken = vec![main.clone()];
    for file in files.iter().filter(|file| *file != main) {
        if language.takes(file) {
            taken.push(file.clone());
        } else {
            stage.warn(file, format_args!("not a part of the {} program beside it", language.name));
        }
    }
    let whole = if taken.len() == 1 || !stage.has_name_for(&unit) { main } else { &unit };
    Some(Handed { path: stage.shown(whole), receipt: stage.receipt(main), language, files: taken })
}

impl Handed {
    /// Adds to a program of one file those of `spare` that it imports. If it has no start of its
    /// own, that includes the file that starts it.
    pub(super) fn adopt(&mut self, spare: &[PathBuf]) {
        let ([main], [_, ..]) = (&self.files[..], spare) else { return };
        let read = |file: &Path| text::read_text(file, MIB).unwrap_or_default();
        let (language, content) = (&self.language, read(main));
        // In Java a name is all there is to go by, and the program may declare that class itself.
        let words: Vec<&str> = content
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .filter(|word| !word.is_empty())
            .collect();
        let is_declared = |other: &Path| {
            let (kinds, name) = (["class", "interface", "enum", "record"], names::stem(other));
            words.windows(2).any(|pair| kinds.contains(&pair[0]) && pair[1] == name)
        };
        let is_own = |other: &Path, _| {
            other == main || (spare.iter().any(|file| file == other) && !is_declared(other))
        };
        let mut files = language.with_imports(main, is_own);
        if !language.has_entry(&content) {
            let starts = spare
                .iter()
                .filter(|file| language.compiles(file) && language.has_entry(&read(file)));
            let mut programs = starts.map(|start| language.with_imports(start, is_own));
            let program = programs.find(|program| {
                program.contains(main) || names::stem(&program[0]).eq_ignore_ascii_case("main")
            });
            files.extend(
                program
                    .into_iter()
                    .flatten()
                    .filter(|file| !files.contains(file))
                    .collect::<Vec<_>>(),
            );
        }
        self.files = files;
    }
}
