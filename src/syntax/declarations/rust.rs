//! Rust's declarations.

use tree_sitter::Node;

use super::{Class, Declarations, Signature, Variable, generics, signature, type_in};
use crate::syntax::TypeName;
use crate::syntax::tree::{children, field_text, identifiers, text, walk};

#[derive(Clone, Copy, Default)]
struct Context<'a> {
    module: Option<&'a str>,
    implementation: Option<Node<'a>>,
}

pub fn read(root: Node, source: &str) -> Declarations {
    let mut found = Declarations::default();
    walk(root, Context::default(), |node, _, mut context| {
        let name = field_text(node, "name", source);
        match node.kind() {
            "mod_item" if name != "tests" => context.module = Some(name),
            "impl_item" => context.implementation = Some(node),
            "source_file" | "declaration_list" => {}
            "function_item" if name == "main" && node.parent() == Some(root) => {
                found.disarming.push((node.child_by_field_name("name")?.byte_range(), "own_main"));
                return None;
            }
            "function_item" => {
                found.functions.extend(function(node, context, source));
                return None;
            }
            "type_item" if context.implementation.is_none() => {
                found.aliases.insert(name.to_owned(), type_in(node, "type", source));
                return None;
            }
            "struct_item" => {
                found.classes.push(Class {
                    name: name.to_owned(),
                    full_name: context
                        .module
                        .map_or(name.to_owned(), |module| format!("{module}::{name}")),
                    generics: generics(node.child_by_field_name("type_parameters"), source),
                    fields: node
                        .child_by_field_name("body")
                        .map_or(Vec::new(), |body| fields(body, source)),
                });
                return None;
            }
            _ => return None,
        }
        Some(context)
    });
    found
}

fn fields(body: Node, source: &str) -> Vec<Variable> {
    let is_field = |node: &Node| !["attribute_item", "visibility_modifier"].contains(&node.kind());
    let field = |(index, node): (usize, Node)| match field_text(node, "name", source) {
        name if node.kind() == "field_declaration" => Variable {
            name: name.to_owned(),
            type_name: type_in(node, "type", source),
            has_default: false,
        },
        _ => Variable {
            name: index.to_string(),
            type_name: TypeName::parse(text(node, source)).unwrap_or_default(),
            has_default: false,
        },
    };
    children(body).into_iter().filter(is_field).enumerate().map(field).collect()
}

fn function(node: Node, context: Context, source: &str) -> Option<Signature> {
    let all = children(node.child_by_field_name("parameters")?);
    let variable = |parameter: &Node| Variable {
        name: identifiers(*parameter, source).first().copied().unwrap_or_default().to_owned(),
        type_name: type_in(*parameter, "type", source),
        has_default: false,
    };
    let owner =
        context.implementation.map(|block| type_in(block, "type", source).base().to_owned());
    let lists = context
        .implementation
        .into_iter()
        .chain([node])
        .map(|item| item.child_by_field_name("type_parameters"));
    let plain = signature(node, node.child_by_field_name("name")?, source);
    Some(Signature {
        is_constructor: owner.is_some() && plain.name == "new",
        owner,
        scope: context.module.map(str::to_owned),
        is_static: all.iter().all(|parameter| parameter.kind() != "self_parameter"),
        generics: lists.flat_map(|list| generics(list, source)).collect(),
        parameters: all
            .iter()
            .filter(|parameter| parameter.kind() == "parameter")
            .map(variable)
            .collect(),
        returns: type_in(node, "return_type", source),
        ..plain
    })
}
