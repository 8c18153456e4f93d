//! Python.

use tree_sitter::Node;

use super::summary::{Import, ImportKind, Redirection, Summary};
use super::tree::{children, field_children, field_text, identifiers, line, text, walk};

#[derive(Clone, Copy, Default)]
struct Context {
    is_in_function: bool,
    is_guarded: bool,
}

pub fn read(root: Node, source: &str) -> Summary {
    let mut summary = Summary { has_start: root.has_error(), ..Summary::default() };
    walk(root, Context::default(), |node, _, mut context| {
        match node.kind() {
            "function_definition" | "lambda" => context.is_in_function = true,
            "if_statement" | "try_statement" => context.is_guarded = true,
            "call" | "print_statement" => summary.has_start |= !context.is_in_function,
            "identifier" => summary.reads_input |= ["input", "stdin"].contains(&text(node, source)),
            "string_content" => summary.add_string(text(node, source)),
            "import_statement" | "import_from_statement" => {
                summary.imports.extend(imports(node, source))
            }
            "assignment" if !context.is_in_function && !context.is_guarded => {
                summary.redirections.extend(redirection(node, source));
            }
            _ => {}
        }
        Some(context)
    });
    summary
}

/// `from a.b import c` loads `a`, then `a.b`, and then `a.b.c` if that is a module.
fn imports(statement: Node, source: &str) -> Vec<Import> {
    let (mut kind, mut folder, mut from) = (ImportKind::Module, String::new(), Vec::new());
    if let Some(module) = statement.child_by_field_name("module_name") {
        from = identifiers(module, source);
        if let Some(dots) = children(module).first().filter(|dots| dots.kind() == "import_prefix") {
            kind = ImportKind::Relative;
            folder = "../".repeat(text(*dots, source).matches('.').count().saturating_sub(1));
        }
    }
    let mut imports = Vec::new();
    let mut load = |folder: &mut String, parts: &[&str]| {
        for part in parts {
            let paths = vec![format!("{folder}{part}/__init__.py"), format!("{folder}{part}.py")];
            imports.push(Import { paths, kind, respelling: None });
            *folder += &format!("{part}/");
        }
    };
    load(&mut folder, &from);
    for name in field_children(statement, "name") {
        let name = name.child_by_field_name("name").unwrap_or(name);
        load(&mut folder.clone(), &identifiers(name, source));
    }
    imports
}

/// As in `sys.stdin = open("input.txt")`.
fn redirection(assignment: Node, source: &str) -> Option<Redirection> {
    let call = match field_text(assignment, "left", source) {
        "sys.stdin" => "sys.stdin = open(…)",
        "sys.stdout" => "sys.stdout = open(…)",
        _ => return None,
    };
    let value = assignment.child_by_field_name("right")?;
    let file = *children(value.child_by_field_name("arguments")?).first()?;
    let is_file = file.kind() == "string" && !text(file, source).contains("/dev/std");
    if field_text(value, "function", source) != "open" || !is_file {
        return None;
    }
    Some(Redirection { line: line(assignment), call, is_input: call.starts_with("sys.stdin") })
}
