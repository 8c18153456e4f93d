//! The functions, classes and type names that a source declares.

mod c;
mod java;
mod javascript;
mod python;
mod rust;

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use tree_sitter::Node;

use super::tree::{self, line, text, walk};
use super::{Grammar, TypeName};

#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub functions: Vec<Signature>,
    pub classes: Vec<Class>,
    /// From `typedef`, `using`, `type` and `#define`.
    pub aliases: BTreeMap<String, TypeName>,
    pub macros: Vec<String>,
    /// The lines of each statement that raises an error on purpose, with its file.
    pub throws: Vec<(String, RangeInclusive<usize>)>,
    /// JavaScript's names at the top level.
    pub globals: Vec<String>,
    /// What to put in place of parts of the source, so that its own start does no harm. No line moves.
    pub disarming: Vec<(Range<usize>, &'static str)>,
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub name: String,
    pub file: String,
    pub line: usize,
    /// As it is written, on one line.
    pub text: String,
    /// The class that it belongs to.
    pub owner: Option<String>,
    /// Its namespace or module.
    pub scope: Option<String>,
    pub is_static: bool,
    pub is_constructor: bool,
    /// It is read without brackets.
    pub is_property: bool,
    pub has_body: bool,
    pub generics: Vec<String>,
    /// Without `self`.
    pub parameters: Vec<Variable>,
    pub returns: TypeName,
}

#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub name: String,
    pub type_name: TypeName,
    pub has_default: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub name: String,
    /// What other code calls it: with `struct` in C, and as Java's class loader does.
    pub full_name: String,
    pub generics: Vec<String>,
    pub fields: Vec<Variable>,
}

impl Grammar {
    /// `file` is the source's name.
    pub fn declarations(self, file: &str, source: &str) -> Declarations {
        let Some(tree) = tree::parse(&self.language(), source) else {
            return Declarations::default();
        };
        let root = tree.root_node();
        let mut found = match self {
            Grammar::C | Grammar::Cpp => c::read(root, source, self == Grammar::Cpp),
            Grammar::Java => java::read(root, source, file),
            Grammar::JavaScript => javascript::read(root, source),
            Grammar::Python => python::read(root, source),
            Grammar::Rust => rust::read(root, source),
        };
        for function in &mut found.functions {
            file.clone_into(&mut function.file);
        }
        walk(root, (), |node, _, ()| {
            let is_throw = match node.kind() {
                "raise_statement" | "throw_statement" | "throw_expression" => true,
                "macro_invocation" => {
                    ["panic", "assert"].contains(&tree::field_text(node, "macro", source))
                }
                _ => false,
            };
            if is_throw {
                found.throws.push((file.to_owned(), line(node)..=node.end_position().row + 1));
            }
            Some(())
        });
        found
    }
}

impl Declarations {
    /// Adds those of another file of the same program.
    pub fn add(&mut self, other: Declarations) {
        self.functions.extend(other.functions);
        self.classes.extend(other.classes);
        self.aliases.extend(other.aliases);
        self.macros.extend(other.macros);
        self.throws.extend(other.throws);
    }

    /// With every alias replaced by what it stands for.
    pub fn resolve(&self, type_name: &TypeName) -> TypeName {
        // An alias may name itself, and each may double the size of the last.
        self.resolve_within(type_name, &mut 100)
    }

    fn resolve_within(&self, type_name: &TypeName, steps: &mut usize) -> TypeName {
        if let Some(meant) = self.aliases.get(&type_name.name)
            && type_name.arguments.is_empty()
            && *steps > 0
        {
            *steps -= 1;
            return self.resolve_within(meant, steps);
        }
        let arguments = type_name.arguments.iter().map(|inner| self.resolve_within(inner, steps));
        TypeName { name: type_name.name.clone(), arguments: arguments.collect() }
    }

    pub fn class_of(&self, type_name: &TypeName) -> Option<&Class> {
        let by_full_name = self.classes.iter().find(|class| class.full_name == type_name.name);
        by_full_name.or_else(|| self.classes.iter().find(|class| class.name == type_name.base()))
    }
}

/// Of a function whose name is `name`, with all that does not depend on the language.
fn signature(node: Node, name: Node, source: &str) -> Signature {
    let body = node.child_by_field_name("body");
    let head = source
        .get(node.start_byte()..body.unwrap_or(node).start_byte())
        .filter(|head| !head.is_empty());
    let words = Vec::from_iter(head.unwrap_or(text(node, source)).split_whitespace());
    Signature {
        name: text(name, source).to_owned(),
        line: line(name),
        text: words.join(" ").trim_end_matches([':', ';']).to_owned(),
        has_body: body.is_some(),
        ..Signature::default()
    }
}

/// Unknown if the node has no such field.
fn type_in(node: Node, field: &str, source: &str) -> TypeName {
    TypeName::parse(tree::field_text(node, field, source).trim_matches(['"', '\'']))
        .unwrap_or_default()
}

/// The first type's name in each of a list of type parameters.
fn generics(list: Option<Node>, source: &str) -> Vec<String> {
    let name = |parameter: Node| {
        let mut candidates = [parameter].into_iter().chain(tree::children(parameter));
        Some(text(candidates.find(|node| node.kind() == "type_identifier")?, source).to_owned())
    };
    let parameters = list.into_iter().flat_map(tree::children);
    parameters
        .filter(|parameter| {
            !parameter.kind().ends_with("parameter_declaration")
                || parameter.kind().contains("type_")
        })
        .filter_map(name)
        .collect()
}
