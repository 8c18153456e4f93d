//! Rust's macros, whose arguments and bodies the grammar leaves as tokens.

use tree_sitter::Node;

use super::reader::Reader;
use crate::rules::program::{Form, GLOBAL, ScopeKind, Usage};
use crate::syntax::tree::{children, field_text};

/// The tokens may be a list of expressions, or statements.
const FRAMES: [(&str, &str); 2] = [("fn f() {[", "];}"), ("fn f() {", "}")];

pub fn invocation(reader: &mut Reader, node: Node) -> Option<()> {
    reader.skip_children(node);
    let path = node.child_by_field_name("macro")?;
    let name = reader.text(path.child_by_field_name("name").unwrap_or(path));
    // With its `!`, a macro's name is apart from those of variables.
    reader.use_as(path, Usage::Call(None));
    reader.set(path, Form::Name(format!("{name}!")));
    if name == "vec" {
        reader.set(node, Form::Literal("Vec"));
    }
    if name != "stringify" {
        tokens(reader, *children(node).last()?);
    }
    Some(())
}

/// A macro's body counts only where the macro is used.
pub fn definition(reader: &mut Reader, node: Node) -> Option<()> {
    reader.skip_children(node);
    let name = format!("{}!", field_text(node, "name", reader.source));
    reader.define(GLOBAL, ScopeKind::Macro, &name, 0);
    for rule in children(node).into_iter().filter(|child| child.kind() == "macro_rule") {
        tokens(reader, rule.child_by_field_name("right")?);
    }
    Some(())
}

fn tokens(reader: &mut Reader, tree: Node) {
    let inside = reader.text(tree);
    let inside = inside.get(1..inside.len().saturating_sub(1)).unwrap_or("");
    reader.read_fragment(tree, inside, &FRAMES, |reader, block| {
        // In `println!("{n}", n = 1)`, nothing is assigned.
        let list = block.named_child(0)?.named_child(0)?;
        for argument in children(list) {
            if list.kind() == "array_expression" && argument.kind() == "assignment_expression" {
                reader.skip(argument.child_by_field_name("left")?);
                reader.use_as(argument, Usage::Store);
            }
        }
        Some(())
    });
}
