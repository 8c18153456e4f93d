//! JavaScript.

use tree_sitter::Node;

use super::reader::Reader;
use crate::rules::construct::Construct;
use crate::rules::program::{Binding, Form, Role, ScopeId, ScopeKind, TermId, Usage};
use crate::syntax::tree::{children, field_text, unquoted};

const CONSTRUCTS: [(&str, Construct); 19] = [
    ("array", Construct::ListLiteral),
    ("augmented_assignment_expression", Construct::AugmentedAssignment),
    ("class", Construct::Class),
    ("class_declaration", Construct::Class),
    ("continue_statement", Construct::Continue),
    ("do_statement", Construct::Do),
    ("for_in_statement", Construct::For),
    ("for_statement", Construct::For),
    ("if_statement", Construct::If),
    ("new_expression", Construct::New),
    ("return_statement", Construct::Return),
    ("subscript_expression", Construct::Subscript),
    ("switch_statement", Construct::Switch),
    ("ternary_expression", Construct::Ternary),
    ("throw_statement", Construct::Throw),
    ("try_statement", Construct::Try),
    ("update_expression", Construct::AugmentedAssignment),
    ("while_statement", Construct::While),
    ("yield_expression", Construct::Yield),
];

pub fn visit(reader: &mut Reader, node: Node, _: &str) -> Option<()> {
    let field = |name| node.child_by_field_name(name);
    reader.constructs(node, &CONSTRUCTS);
    match node.kind() {
        "identifier" | "shorthand_property_identifier" => reader.name(node),
        "this" => reader.set(node, Form::This),
        "super" => reader.set(node, Form::Super),
        "null" | "undefined" => reader.set(node, Form::Null),
        "array" => reader.set(node, Form::Literal("Array")),
        "string" | "template_string" => reader.set(node, Form::Literal("String")),
        "number" | "true" | "false" => reader.set(node, Form::Literal("Number")),
        "parenthesized_expression" | "await_expression" => {
            reader.same(node, *children(node).first()?);
        }
        "member_expression" => {
            let object = reader.term(field("object")?);
            reader.member(node, Form::Member, object, field("property")?);
        }
        "subscript_expression" if field("index")?.kind() == "string" => {
            let object = reader.term(field("object")?);
            reader.member(node, Form::Member, object, field("index")?.named_child(0)?);
        }
        "call_expression" => call(reader, node)?,
        "new_expression" => {
            let class = reader.use_as(field("constructor")?, Usage::Call(None));
            reader.set(node, Form::Instance(class));
        }
        "import_statement" => import(reader, node)?,
        "export_statement" if field("source").is_some() => {
            reader.skip_children(node);
            let module = reader.import(node, module(reader, field("source")?));
            reader.wildcard(module);
        }
        "export_specifier" => reader.skip(field("alias")?),
        "function_declaration" | "generator_function_declaration" => {
            let name = field("name")?;
            reader.skip(name);
            reader.define(hoisted(reader), ScopeKind::Function, reader.text(name), 0);
        }
        "function_expression" | "generator_function" | "arrow_function" => function(reader, node)?,
        "method_definition" => {
            let name = unquoted(field("name")?, reader.source);
            reader.define(reader.site.scope, ScopeKind::Function, name, 0);
        }
        "field_definition" => {
            let value = reader.value(field("value"));
            reader.declare(reader.site.scope, field("property")?, value, Role::Variable, 0);
        }
        "class" | "class_declaration" => class(reader, node)?,
        "object" => object(reader, node),
        "formal_parameters" => children(node).into_iter().for_each(|own| opaque(reader, own)),
        "statement_block" | "for_statement" | "switch_body" => {
            reader.open(ScopeKind::Block, "");
        }
        "catch_clause" => {
            reader.open(ScopeKind::Block, "");
            opaque(reader, field("parameter")?);
        }
        "for_in_statement" => {
            if field_text(node, "kind", reader.source) == "var" {
                let value = reader.add(Form::Opaque);
                pattern(reader, field("left")?, value, Some(hoisted(reader)));
            } else {
                reader.open(ScopeKind::Block, "");
                opaque(reader, field("left")?);
            }
        }
        "lexical_declaration" => variables(reader, node, reader.site.scope)?,
        "variable_declaration" => variables(reader, node, hoisted(reader))?,
        "assignment_expression" => {
            // Exporting is how a function is handed in.
            let target = reader.text(field("left")?);
            if !target.starts_with("module.exports") && !target.starts_with("exports.") {
                reader.construct(Construct::Assignment);
            }
            let value = reader.value(field("right"));
            pattern(reader, field("left")?, value, None);
        }
        "augmented_assignment_expression" | "update_expression" => {
            reader.operator(field("operator")?);
            reader.use_as(field("left").or(field("argument"))?, Usage::Store);
        }
        "break_statement" if !reader.site.is_in_switch || field("label").is_some() => {
            reader.construct(Construct::Break);
        }
        "binary_expression" => reader.operator(field("operator")?),
        "unary_expression" if matches!(field("operator")?.kind(), "!" | "~") => {
            reader.operator(field("operator")?);
        }
        _ => {}
    }
    Some(())
}

/// Where `var` and `function` declare.
fn hoisted(reader: &Reader) -> ScopeId {
    let kinds = [ScopeKind::Function, ScopeKind::Lambda, ScopeKind::File];
    reader.program.nearest(reader.site.scope, &kinds).unwrap_or(reader.site.scope)
}

fn module(reader: &Reader, name: Node) -> Form {
    Form::Module(unquoted(name, reader.source).trim_start_matches("node:").to_owned())
}

fn call(reader: &mut Reader, node: Node) -> Option<()> {
    let (function, arguments) =
        (node.child_by_field_name("function")?, node.child_by_field_name("arguments")?);
    if matches!(reader.text(function), "require" | "import")
        && let [name] = children(arguments)[..]
        && name.kind() == "string"
    {
        reader.use_as(node, Usage::Import);
        reader.set(node, module(reader, name));
        return Some(());
    }
    reader.call(node, function, Some(arguments));
    if matches!(field_text(function, "property", reader.source), "call" | "apply") {
        reader.use_as(function.child_by_field_name("object")?, Usage::Call(None));
    }
    Some(())
}

fn import(reader: &mut Reader, node: Node) -> Option<()> {
    reader.skip_children(node);
    let module = reader.import(node, module(reader, node.child_by_field_name("source")?));
    let scope = reader.site.scope;
    let clause = children(node).into_iter().find(|child| child.kind() == "import_clause")?;
    for part in children(clause) {
        if part.kind() != "named_imports" {
            reader.declare(scope, part.named_child(0).unwrap_or(part), module, Role::Other, 0);
            continue;
        }
        for item in children(part) {
            let name = item.child_by_field_name("name")?;
            let term = reader.import(item, Form::Member(module, reader.text(name).to_owned()));
            let alias = item.child_by_field_name("alias").unwrap_or(name);
            reader.declare(scope, alias, term, Role::Other, 0);
        }
    }
    Some(())
}

fn function(reader: &mut Reader, node: Node) -> Option<()> {
    if let Some(name) = node.child_by_field_name("name") {
        reader.construct(Construct::Lambda);
        let scope = reader.open(ScopeKind::Function, "");
        reader.set(node, Form::Definition(scope));
        let itself = reader.term(node);
        reader.declare(scope, name, itself, Role::Function, 0);
    } else {
        reader.lambda(node);
    }
    opaque(reader, node.child_by_field_name("parameter")?);
    Some(())
}

fn class(reader: &mut Reader, node: Node) -> Option<()> {
    let class = match node.child_by_field_name("name") {
        Some(name) => {
            reader.skip(name);
            reader.define(reader.site.scope, ScopeKind::Class, reader.text(name), 0)
        }
        None => reader.open(ScopeKind::Class, ""),
    };
    reader.set(node, Form::Definition(class));
    let heritage = children(node).into_iter().find(|child| child.kind() == "class_heritage")?;
    let base = reader.term(*children(heritage).first()?);
    reader.program.scopes[class].bases.push(base);
    Some(())
}

/// An object literal is the one instance of a class with no name.
fn object(reader: &mut Reader, node: Node) {
    let class = reader.program.add_scope(ScopeKind::Class, "", reader.site);
    let definition = reader.add(Form::Definition(class));
    reader.set(node, Form::Instance(definition));
    for member in children(node) {
        let key = member.child_by_field_name("key").unwrap_or(member);
        let value = member.child_by_field_name("value").unwrap_or(member);
        if matches!(value.kind(), "method_definition" | "function_expression") {
            reader.read_in(value, class);
        }
        if matches!(member.kind(), "pair" | "shorthand_property_identifier") {
            let binding =
                Binding { term: reader.value(Some(value)), role: Role::Variable, from: 0 };
            reader.program.bind(class, unquoted(key, reader.source), binding);
        }
    }
}

fn variables(reader: &mut Reader, node: Node, scope: ScopeId) -> Option<()> {
    for declarator in children(node) {
        let value = match declarator.child_by_field_name("value") {
            Some(value) => reader.value(Some(value)),
            None => reader.add(Form::Null),
        };
        pattern(reader, declarator.child_by_field_name("name")?, value, Some(scope));
    }
    Some(())
}

fn opaque(reader: &mut Reader, target: Node) {
    let value = reader.add(Form::Opaque);
    pattern(reader, target, value, Some(reader.site.scope));
}

/// Declares the names of a pattern in `scope`. With no scope, assigns to them.
fn pattern(reader: &mut Reader, target: Node, value: TermId, scope: Option<ScopeId>) {
    let mut waiting = vec![(target, value)];
    while let Some((target, value)) = waiting.pop() {
        let field = |name| target.child_by_field_name(name);
        match (target.kind(), scope) {
            ("identifier" | "shorthand_property_identifier_pattern", Some(scope)) => {
                reader.declare(scope, target, value, Role::Variable, 0);
            }
            ("identifier" | "shorthand_property_identifier_pattern", None) => {
                reader.use_as(target, Usage::Store);
                reader.shared.stores.push((reader.text(target).to_owned(), reader.site, value));
            }
            ("member_expression", _) => assign_member(reader, target, value),
            ("object_pattern", _) => {
                for part in children(target) {
                    waiting.push((part, property(reader, part, value)));
                }
            }
            ("pair_pattern", _) => waiting.extend(field("value").map(|inner| (inner, value))),
            ("assignment_pattern" | "object_assignment_pattern", _) => {
                waiting.extend(field("left").map(|inner| (inner, value)));
            }
            ("array_pattern" | "rest_pattern", _) => {
                let element = reader.add(Form::Opaque);
                waiting.extend(children(target).into_iter().map(|inner| (inner, element)));
            }
            _ => {}
        }
    }
}

/// What one part of an object pattern takes from `object`.
fn property(reader: &mut Reader, part: Node, object: TermId) -> TermId {
    let key = part.child_by_field_name("key").or(part.child_by_field_name("left")).unwrap_or(part);
    let term = reader.add(Form::Member(object, unquoted(key, reader.source).to_owned()));
    reader.program.terms[term].site = reader.site;
    term
}

fn assign_member(reader: &mut Reader, target: Node, term: TermId) {
    reader.use_as(target, Usage::Store);
    let name = field_text(target, "property", reader.source);
    match reader.program.nearest(reader.site.scope, &[ScopeKind::Class]) {
        Some(class) if field_text(target, "object", reader.source) == "this" => {
            reader.program.bind(class, name, Binding { term, role: Role::Variable, from: 0 });
        }
        _ => reader.attach(name, term),
    }
}
