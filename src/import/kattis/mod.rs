//! Reads a Kattis, ICPC or DOMjudge package. Each of its rules is followed, or refused, or noted if
//! it cannot change a grade. Drafts of the format mix the legacy layout with the current one, so
//! each part goes by which files exist.

mod arguments;
mod data;
mod flags;
mod groups;
mod include;
mod metadata;
mod scoring;
mod statement;
mod submissions;
#[cfg(test)]
mod tests;
mod validators;
mod yaml;

use std::path::Path;

use super::draft::{Draft, Outcome};
use crate::document::BadFile;
use crate::problem::Course;
use crate::text;
use data::Node;
use groups::Layout;

pub use submissions::expected_results;

pub fn is_package(folder: &Path) -> bool {
    ["data/secret", "data/sample"].iter().any(|name| folder.join(name).is_dir())
        || folder.join("problem.yaml").is_file()
}

pub fn read(draft: &mut Draft, course: &Course) -> Outcome {
    let (about, languages) = (metadata::read(draft, course)?, &course.languages);
    let stated_title = statement::read(draft, &about.settings)?;
    if let Some(title) = about.title().or(stated_title) {
        draft.set("title", title);
    }
    let validator = validators::find_output(draft, &about, languages)?;
    super::extras::domjudge_settings(draft, validator.is_some())?;

    let root = Node::read(draft)?;
    if !about.is_interactive
        && let Some(case) =
            root.all_cases().iter().find(|case| draft.files(&case.answer()).is_empty())
    {
        return Err(BadFile::whole(&case.input, "this test has no `.ans` file"));
    }
    let parts = scoring::parts(draft, &root, &about, validator.is_some())?;
    let mut layout = Layout::new(&root.folder, &parts, |case| match &validator {
        Some(program) => case.output_arguments(&about.settings, Some(program)),
        None => Ok(Vec::new()),
    })?;
    match &validator {
        Some(program) => validators::add_output(draft, &about, program, &mut layout)?,
        None => validators::add_default_output(draft, &about, &layout)?,
    }
    validators::add_input(draft, languages, &mut layout)?;
    layout.write(draft, about.is_scored, validator.is_some())?;
    for file in draft.files(&root.folder.join("sample")) {
        if text::has_extension(&file, "interaction") {
            draft.copy(&file, &format!("samples/{}", text::name_of(&file)))?;
        }
    }
    draft.note(
        "students can see the secret tests, until a group in problem.toml has `hidden = true`",
    );
    include::read(draft, languages)?;
    submissions::read(draft)
}
