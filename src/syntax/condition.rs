//! The conditions of C's preprocessor.

use tree_sitter::Node;

use super::tree::{children, field_text, text};

/// A condition that nests deeper is taken to be unknown.
const MAX_DEPTH: usize = 16;

/// Says whether a macro is defined, if that is known.
type IsDefined<'a> = &'a dyn Fn(&str) -> Option<bool>;

/// Whether the first branch of an `#if`, an `#ifdef` or the like is taken, where that is plain.
pub fn holds(directive: Node, source: &str, is_defined: IsDefined) -> Option<bool> {
    if let Some(condition) = directive.child_by_field_name("condition") {
        return value(condition, source, is_defined, 0);
    }
    let is_negated = directive.child(0)?.kind().ends_with("ndef");
    Some(is_defined(text(directive.child_by_field_name("name")?, source))? != is_negated)
}

fn value(node: Node, source: &str, is_defined: IsDefined, depth: usize) -> Option<bool> {
    if depth > MAX_DEPTH {
        return None;
    }
    let operands = children(node);
    let operand = |index: usize| value(*operands.get(index)?, source, is_defined, depth + 1);
    match (node.kind(), field_text(node, "operator", source)) {
        ("number_literal", _) => Some(text(node, source) != "0"),
        ("preproc_defined", _) => is_defined(text(*operands.first()?, source)),
        ("identifier", _) => match text(node, source) {
            "ONLINE_JUDGE" => Some(true),
            name if is_defined(name) == Some(false) => Some(false),
            _ => None,
        },
        ("parenthesized_expression", _) => operand(0),
        ("unary_expression", "!") => Some(!operand(0)?),
        ("binary_expression", "&&") => Some(operand(0)? && operand(1)?),
        ("binary_expression", "||") => Some(operand(0)? || operand(1)?),
        _ => None,
    }
}
