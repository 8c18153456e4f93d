//! Reads source code with a parser, so that a comment or a string is never taken for code.

mod c;
mod java;
mod javascript;
mod python;
mod rust;
mod summary;
#[cfg(test)]
mod tests;
mod tree;

use serde::Serialize;

pub use summary::{Import, ImportKind, Redirection, Summary};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Grammar {
    C,
    Cpp,
    Java,
    JavaScript,
    Python,
    Rust,
}

impl Grammar {
    pub const NAMES: [(&str, Grammar); 6] = [
        ("c", Grammar::C),
        ("cpp", Grammar::Cpp),
        ("java", Grammar::Java),
        ("javascript", Grammar::JavaScript),
        ("python", Grammar::Python),
        ("rust", Grammar::Rust),
    ];

    /// A source with mistakes is read as far as it can be. Only its compiler may reject it.
    pub fn summarize(self, source: &str) -> Summary {
        let (language, read): (_, fn(tree_sitter::Node, &str) -> Summary) = match self {
            Grammar::C => (tree_sitter_c::LANGUAGE, c::read_c),
            Grammar::Cpp => (tree_sitter_cpp::LANGUAGE, c::read_cpp),
            Grammar::Java => (tree_sitter_java::LANGUAGE, java::read),
            Grammar::JavaScript => (tree_sitter_javascript::LANGUAGE, javascript::read),
            Grammar::Python => (tree_sitter_python::LANGUAGE, python::read),
            Grammar::Rust => (tree_sitter_rust::LANGUAGE, rust::read),
        };
        match tree::parse(&language.into(), source) {
            Some(tree) => read(tree.root_node(), source),
            None => Summary::unknown(),
        }
    }
}
