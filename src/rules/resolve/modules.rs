//! Tells the student's own modules from a library's.

use super::value::{Library, Value};
use crate::rules::program::Program;
use crate::syntax::Grammar;

/// What `file` gets when it imports `name`.
pub fn find(program: &Program, file: usize, name: &str) -> Value {
    let importer = &program.files[file];
    let mut folders = Vec::from_iter(importer.name.split(['/', '\\']));
    let stem = without_extension(folders.pop().unwrap_or(""));
    if name.starts_with('.') {
        return relative(program, folders, name);
    }
    if program.grammar == Grammar::Rust {
        folders.push(stem);
    }
    // Which folder the program starts in is not known, so each one above is tried.
    for depth in (0..=folders.len()).rev() {
        if program.grammar != Grammar::JavaScript
            && let Some(own) = in_folder(program, &joined(&folders[..depth]), name)
            && own != Value::Own(importer.scope)
        {
            return own;
        }
    }
    Value::Library(Library::at(name.split('/').map(str::to_owned).collect()))
}

fn relative<'a>(program: &Program, mut parts: Vec<&'a str>, name: &'a str) -> Value {
    for part in name.split('/').filter(|part| !matches!(*part, "." | "")) {
        if part == ".." {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    if program.grammar == Grammar::Python {
        return Value::Folder(joined(&parts));
    }
    let stem = without_extension(parts.pop().unwrap_or(""));
    let the_courses = || Value::Library(Library::at(vec![stem.to_owned()]));
    in_folder(program, &joined(&parts), stem).unwrap_or_else(the_courses)
}

/// The file or the folder of this name. `folder` is empty, or ends in `/`.
pub fn in_folder(program: &Program, folder: &str, name: &str) -> Option<Value> {
    let path = format!("{folder}{name}");
    let mut is_folder = false;
    for file in &program.files {
        let stem = without_extension(&file.name).replace('\\', "/");
        let Some(rest) = stem.strip_prefix(&path) else { continue };
        let is_entry = program.grammar != Grammar::Python && matches!(rest, "/index" | "/mod");
        if rest.is_empty() || is_entry {
            return Some(Value::Own(file.scope));
        }
        is_folder |= rest.starts_with('/');
    }
    if is_folder { Some(Value::Folder(path + "/")) } else { None }
}

fn joined(folders: &[&str]) -> String {
    folders.iter().map(|folder| format!("{folder}/")).collect()
}

fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
