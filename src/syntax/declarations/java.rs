//! Java's declarations.

use tree_sitter::Node;

use super::{Class, Declarations, Signature, Variable, generics, signature, type_in};
use crate::syntax::TypeName;
use crate::syntax::tree::{children, field_text, identifiers, text, walk};

pub fn read(root: Node, source: &str, file: &str) -> Declarations {
    let (mut found, mut package) = (Declarations::default(), String::new());
    walk(root, None, |node, _, mut owner: Option<usize>| {
        match node.kind() {
            "package_declaration" => package = identifiers(node, source).join(".") + ".",
            "class_declaration"
            | "record_declaration"
            | "interface_declaration"
            | "enum_declaration" => {
                let name = field_text(node, "name", source);
                let full_name = match owner {
                    Some(outer) => format!("{}${name}", found.classes[outer].full_name),
                    None => format!("{package}{name}"),
                };
                let generics = generics(node.child_by_field_name("type_parameters"), source);
                owner = Some(found.classes.len());
                found.classes.push(Class {
                    name: name.to_owned(),
                    full_name,
                    generics,
                    fields: Vec::new(),
                });
            }
            "method_declaration" | "constructor_declaration" => {
                // A method outside any class belongs to one that is named after the file.
                let stem = file.rsplit('/').next().unwrap_or(file).trim_end_matches(".java");
                if owner.is_none() && found.classes.iter().all(|class| class.name != stem) {
                    found.classes.push(Class {
                        name: stem.to_owned(),
                        full_name: stem.to_owned(),
                        ..Class::default()
                    });
                }
                let class = owner.map_or(stem, |owner| &found.classes[owner].name);
                found.functions.extend(method(node, class, source));
                return None;
            }
            "field_declaration" | "static_initializer" => return None,
            _ => {}
        }
        Some(owner)
    });
    found
}

fn method(node: Node, class: &str, source: &str) -> Option<Signature> {
    let modifiers = children(node).into_iter().find(|child| child.kind() == "modifiers");
    let parameters = children(node.child_by_field_name("parameters")?);
    Some(Signature {
        owner: Some(class.to_owned()),
        is_static: modifiers.is_some_and(|words| {
            text(words, source).split_whitespace().any(|word| word == "static")
        }),
        is_constructor: node.kind() == "constructor_declaration",
        generics: generics(node.child_by_field_name("type_parameters"), source),
        parameters: parameters.into_iter().map(|parameter| variable(parameter, source)).collect(),
        returns: type_in(node, "type", source),
        ..signature(node, node.child_by_field_name("name")?, source)
    })
}

fn variable(parameter: Node, source: &str) -> Variable {
    let mut type_name = type_in(parameter, "type", source);
    if parameter.kind() == "spread_parameter" {
        let item = children(parameter).into_iter().find(|child| child.kind() != "modifiers");
        type_name = item
            .and_then(|item| TypeName::parse(text(item, source)))
            .unwrap_or_default()
            .inside("[]");
    }
    for _ in field_text(parameter, "dimensions", source).matches('[').take(8) {
        type_name = type_name.inside("[]");
    }
    let name = identifiers(parameter, source).pop().unwrap_or_default();
    Variable { name: name.to_owned(), type_name, has_default: false }
}
