//! Python's declarations.

use tree_sitter::Node;

use super::{Class, Declarations, Signature, Variable, signature, type_in};
use crate::syntax::tree::{children, field_text, identifiers, text, walk};

pub fn read(root: Node, source: &str) -> Declarations {
    let mut found = Declarations::default();
    walk(root, None, |node, _, owner: Option<&str>| match node.kind() {
        "class_definition" => {
            let name = field_text(node, "name", source);
            found.classes.push(Class {
                name: name.to_owned(),
                full_name: name.to_owned(),
                ..Class::default()
            });
            Some(Some(name))
        }
        "function_definition" => {
            found.functions.extend(function(node, owner, source));
            None
        }
        _ => Some(owner),
    });
    // The last definition of a name is the one that counts.
    found.functions.reverse();
    found
}

fn function(node: Node, owner: Option<&str>, source: &str) -> Option<Signature> {
    let siblings = node
        .parent()
        .filter(|parent| parent.kind() == "decorated_definition")
        .map_or(Vec::new(), children);
    let has = |decorator: &str| {
        siblings.iter().any(|other| {
            other.kind() == "decorator" && text(*other, source).trim().ends_with(decorator)
        })
    };
    if has(".setter") {
        return None;
    }
    let variable = |parameter: Node| Variable {
        name: identifiers(parameter, source).first().copied().unwrap_or_default().to_owned(),
        type_name: type_in(parameter, "type", source),
        has_default: parameter.kind().contains("default"),
    };
    let has_self = owner.is_some() && !has("@staticmethod");
    let parameters =
        children(node.child_by_field_name("parameters")?).into_iter().skip(usize::from(has_self));
    let plain = signature(node, node.child_by_field_name("name")?, source);
    Some(Signature {
        owner: owner.map(str::to_owned),
        is_static: has("@staticmethod") || has("@classmethod"),
        is_constructor: plain.name == "__init__",
        is_property: has("@property"),
        parameters: parameters.map(variable).filter(|variable| !variable.name.is_empty()).collect(),
        returns: type_in(node, "return_type", source),
        ..plain
    })
}
