//! Rust.

use std::collections::HashSet;

use tree_sitter::Node;

use super::summary::{Import, ImportKind, Respelling, Summary};
use super::tree::{children, field_text, identifiers, text, unquoted, walk};

const ALWAYS_IN_SCOPE: [&str; 20] = [
    "std", "core", "alloc", "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128",
    "isize", "u8", "u16", "u32", "u64", "u128", "usize",
];

pub fn read(root: Node, source: &str) -> Summary {
    let mut summary = Summary::default();
    // The first parts of paths, and the names that this file brings into scope.
    let (mut roots, mut known) = (Vec::new(), HashSet::from(ALWAYS_IN_SCOPE));
    // The folder of each module that is written out in this file.
    let mut folders = vec![String::new()];
    let mut stated_path = None;
    walk(root, 0, |node, _, folder: usize| {
        match node.kind() {
            "function_item" => {
                summary.has_start |= folder == 0 && field_text(node, "name", source) == "main";
            }
            "attribute" if identifiers(node, source) == ["path"] => {
                stated_path = node.child_by_field_name("value").map(|path| unquoted(path, source));
            }
            "mod_item" => {
                let name = field_text(node, "name", source);
                known.insert(name);
                let path = format!("{}{name}", folders[folder]);
                if node.child_by_field_name("body").is_some() {
                    folders.push(path + "/");
                    return Some(folders.len() - 1);
                }
                summary.imports.push(match stated_path.take() {
                    Some(stated) => included(stated),
                    None => module(&path, node),
                });
            }
            "macro_invocation" => summary.imports.extend(included_by(node, source)),
            "use_declaration" => known.extend(identifiers(node, source).into_iter().skip(1)),
            "extern_crate_declaration" => return None,
            "identifier" => {
                let name = text(node, source);
                summary.reads_input |= name == "stdin";
                summary.has_start |= name == "main" && root.has_error();
                if starts_path(node, source) && name.starts_with(char::is_lowercase) {
                    roots.push(name);
                }
            }
            "string_content" => summary.add_string(text(node, source)),
            _ => {}
        }
        Some(folder)
    });
    if let Some(name) = roots.into_iter().find(|name| summary.has_start && !known.contains(name)) {
        summary.imports.push(own_library(name, source));
    }
    summary
}

/// By the tokens around it, since a macro's arguments are not parsed into paths.
fn starts_path(name: Node, source: &str) -> bool {
    let (before, after) = (&source[..name.start_byte()], &source[name.end_byte()..]);
    after.starts_with("::") && !after.starts_with("::<") && !before.ends_with("::")
}

fn module(path: &str, item: Node) -> Import {
    let start = item.start_byte();
    Import {
        paths: vec![format!("{path}.rs"), format!("{path}/mod.rs")],
        kind: ImportKind::Relative,
        respelling: Some(Respelling::new(start..start, "#[path = \"", "\"] ")),
    }
}

fn included(path: &str) -> Import {
    Import { paths: vec![path.to_owned()], kind: ImportKind::Relative, respelling: None }
}

fn included_by(call: Node, source: &str) -> Option<Import> {
    if !["include", "include_str", "include_bytes"].contains(&field_text(call, "macro", source)) {
        return None;
    }
    let path = *children(children(call).pop()?).first()?;
    Some(included(unquoted(path, source)))
}

/// Cargo lets a program use the `lib.rs` of its own package, by the package's name. As a module
/// whose items are also the program's, it builds with `rustc` alone.
fn own_library(name: &str, source: &str) -> Import {
    let after = format!("\"] mod {name}; pub use {name}::*;");
    Import {
        paths: vec!["lib.rs".to_owned(), "../lib.rs".to_owned()],
        kind: ImportKind::Library,
        respelling: Some(Respelling::new(source.len()..source.len(), "\n#[path = \"", &after)),
    }
}
