//! JavaScript, as Node loads it.

use tree_sitter::Node;

use super::summary::{Import, ImportKind, Respelling, Summary};
use super::tree::{children, field_text, text, unquoted, walk};

const FUNCTIONS: [&str; 6] = [
    "function_declaration",
    "function_expression",
    "generator_function_declaration",
    "generator_function",
    "arrow_function",
    "method_definition",
];

pub fn read(root: Node, source: &str) -> Summary {
    let mut summary = Summary { has_start: root.has_error(), ..Summary::default() };
    walk(root, false, |node, _, is_in_function| {
        match node.kind() {
            kind if FUNCTIONS.contains(&kind) => return Some(true),
            "import_statement" | "export_statement" => {
                summary.is_es_module = true;
                let path = node.child_by_field_name("source");
                summary.imports.extend(path.and_then(|path| import(path, source)));
            }
            "await_expression" => summary.is_es_module |= !is_in_function,
            // `for await`.
            "for_in_statement" if !is_in_function => {
                summary.is_es_module |= node.child(1).is_some_and(|word| word.kind() == "await");
            }
            "meta_property" => summary.is_es_module |= text(node, source).starts_with("import"),
            "call_expression" | "new_expression" => match field_text(node, "function", source) {
                "require" | "import" => {
                    let arguments = children(node.child_by_field_name("arguments")?);
                    summary.imports.extend(import(*arguments.first()?, source));
                }
                _ => summary.has_start |= !is_in_function,
            },
            "property_identifier" => {
                summary.reads_input |= ["stdin", "readFileSync"].contains(&text(node, source));
            }
            "string_fragment" => summary.add_string(text(node, source)),
            _ => {}
        }
        Some(is_in_function)
    });
    summary
}

/// `None` for a package, and for a name that is computed.
fn import(literal: Node, source: &str) -> Option<Import> {
    let path = unquoted(literal, source);
    if !["string", "template_string"].contains(&literal.kind()) || !path.starts_with('.') {
        return None;
    }
    let endings = ["", ".js", ".json", "/index.js"];
    Some(Import {
        paths: endings.iter().map(|ending| format!("{path}{ending}")).collect(),
        kind: ImportKind::Relative,
        respelling: Some(Respelling::new(literal.byte_range(), "\"./", "\"")),
    })
}
