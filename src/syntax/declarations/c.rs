//! The declarations of C and C++.

use tree_sitter::Node;

use super::{Class, Declarations, Signature, Variable, generics, signature, type_in};
use crate::syntax::TypeName;
use crate::syntax::tree::{children, field_children, field_text, text, walk};

const MAX_DECLARATORS: usize = 16;
const CLASSES: [&str; 2] = ["struct_specifier", "class_specifier"];

#[derive(Clone, Copy, Default)]
struct Context<'a> {
    namespace: Option<&'a str>,
    /// An index into the classes.
    class: Option<usize>,
    template: Option<Node<'a>>,
}

struct Reader<'a> {
    source: &'a str,
    is_cpp: bool,
    found: Declarations,
}

pub fn read(root: Node, source: &str, is_cpp: bool) -> Declarations {
    let mut reader = Reader { source, is_cpp, found: Declarations::default() };
    walk(root, Context::default(), |node, _, context| reader.visit(node, context));
    reader.found
}

impl<'a> Reader<'a> {
    fn visit(&mut self, node: Node<'a>, mut context: Context<'a>) -> Option<Context<'a>> {
        let name = field_text(node, "name", self.source);
        match node.kind() {
            "compound_statement"
            | "parameter_list"
            | "friend_declaration"
            | "template_parameter_list" => return None,
            "namespace_definition" if !name.is_empty() => context.namespace = Some(name),
            "template_declaration" => context.template = node.child_by_field_name("parameters"),
            "preproc_def" | "preproc_function_def" => {
                self.found.macros.push(name.to_owned());
                let meant = type_in(node, "value", self.source);
                if node.kind() == "preproc_def" && !meant.name.is_empty() {
                    self.found.aliases.insert(name.to_owned(), meant);
                }
            }
            "alias_declaration" => {
                self.found.aliases.insert(name.to_owned(), type_in(node, "type", self.source));
            }
            "type_definition" => {
                for declarator in field_children(node, "declarator") {
                    let (meant, name) = self.unwrap(self.base_type(node), declarator);
                    let name = name.map_or("", |name| text(name, self.source));
                    if meant.name != name {
                        self.found.aliases.insert(name.to_owned(), meant);
                    }
                }
            }
            kind if CLASSES.contains(&kind) && node.child_by_field_name("body").is_some() => {
                let name = self.class_name(node);
                let full_name = match (context.class, context.namespace) {
                    (Some(outer), _) if self.is_cpp => {
                        format!("{}::{name}", self.found.classes[outer].full_name)
                    }
                    (_, Some(namespace)) => format!("{namespace}::{name}"),
                    _ => name.clone(),
                };
                let generics = generics(context.template.take(), self.source);
                context.class = Some(self.found.classes.len());
                let name = name.trim_start_matches("struct ").to_owned();
                self.found.classes.push(Class { name, full_name, generics, fields: Vec::new() });
            }
            "function_definition" | "declaration" | "field_declaration" => {
                for declarator in field_children(node, "declarator") {
                    self.declare(node, declarator, context);
                }
            }
            _ => {}
        }
        Some(context)
    }

    /// One with no name of its own goes by that of its `typedef`.
    fn class_name(&self, class: Node) -> String {
        match field_text(class, "name", self.source) {
            "" => class
                .parent()
                .map_or("", |parent| field_text(parent, "declarator", self.source))
                .to_owned(),
            name if self.is_cpp => name.to_owned(),
            name => format!("struct {name}"),
        }
    }

    fn base_type(&self, declaration: Node) -> TypeName {
        match declaration.child_by_field_name("type") {
            Some(class) if CLASSES.contains(&class.kind()) => {
                TypeName::named(&self.class_name(class))
            }
            Some(other) if other.kind() == "enum_specifier" => TypeName::named("int"),
            _ => type_in(declaration, "type", self.source),
        }
    }

    /// The type that a declarator makes of `base`, and its name or its function's declarator.
    fn unwrap<'t>(&self, mut base: TypeName, declarator: Node<'t>) -> (TypeName, Option<Node<'t>>) {
        let mut next = Some(declarator);
        for _ in 0..MAX_DECLARATORS {
            let Some(node) = next else { break };
            next = node.child_by_field_name("declarator");
            match node.kind().trim_start_matches("abstract_") {
                "pointer_declarator" => base = base.inside("*"),
                "reference_declarator" => (base, next) = (base.inside("&"), node.named_child(0)),
                "parenthesized_declarator" => next = node.named_child(0),
                "array_declarator" => {
                    base = base.inside("[]");
                    let size = node.child_by_field_name("size");
                    base.arguments
                        .extend(size.map(|size| TypeName::named(text(size, self.source))));
                }
                _ => return (base, Some(node)),
            }
        }
        (base, None)
    }

    fn variable(&self, declaration: Node, declarator: Option<Node>) -> Variable {
        let base = self.base_type(declaration);
        let (type_name, name) =
            declarator.map_or((base.clone(), None), |declarator| self.unwrap(base, declarator));
        let name = name.map_or("", |name| text(name, self.source)).to_owned();
        Variable { name, type_name, has_default: declaration.kind().starts_with("optional") }
    }

    fn declare(&mut self, node: Node, declarator: Node, context: Context) -> Option<()> {
        let (returns, inner) = self.unwrap(self.base_type(node), declarator);
        let is_static = children(node).iter().any(|child| text(*child, self.source) == "static");
        let function = inner?;
        if function.kind() != "function_declarator" {
            let field = self.variable(node, Some(declarator));
            if !is_static {
                self.found.classes[context.class?].fields.push(field);
            }
            return None;
        }
        let mut name = function.child_by_field_name("declarator")?;
        let mut owner = context.class.map(|class| self.found.classes[class].name.clone());
        let mut generics = generics(context.template, self.source);
        // A method that is defined outside its class.
        while name.kind() == "qualified_identifier" {
            owner = Some(type_in(name, "scope", self.source).name);
            name = name.child_by_field_name("name")?;
            generics.clear();
        }
        let parameters = children(function.child_by_field_name("parameters")?).into_iter();
        let parameters = parameters
            .map(|parameter| self.variable(parameter, parameter.child_by_field_name("declarator")));
        let plain = signature(node, name, self.source);
        self.found.functions.push(Signature {
            is_constructor: owner.as_ref() == Some(&plain.name),
            owner,
            scope: context.namespace.map(str::to_owned),
            is_static,
            generics,
            parameters: parameters.filter(|parameter| parameter.type_name.name != "void").collect(),
            returns,
            ..plain
        });
        Some(())
    }
}
