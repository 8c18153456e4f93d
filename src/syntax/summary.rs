//! What one source file says of its part in a program.

use std::collections::BTreeSet;
use std::ops::Range;

/// A longer string is no file's name.
const MAX_NAME_BYTES: usize = 255;

#[derive(Debug, Default)]
pub struct Summary {
    /// A program could start here: it has `main`, or statements that run when it is loaded.
    pub has_start: bool,
    /// It names a way to read standard input, which an editor's template does not.
    pub reads_input: bool,
    pub imports: Vec<Import>,
    /// What other files can use without naming this one: C's symbols and Java's classes.
    pub definitions: Vec<Definition>,
    /// Names that it says another file may define.
    pub declared: BTreeSet<String>,
    pub used: BTreeSet<String>,
    /// Literals that may be the names of files.
    pub strings: BTreeSet<String>,
    pub redirections: Vec<Redirection>,
    /// It has something that C does not.
    pub is_cpp: bool,
    /// It is JavaScript with `import` or `export`.
    pub is_es_module: bool,
    pub java: JavaNames,
}

#[derive(Debug)]
pub struct Import {
    /// The relative paths that it may mean, the likeliest first.
    pub paths: Vec<String>,
    pub kind: ImportKind,
    pub respelling: Option<Respelling>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImportKind {
    /// It is looked for beside the file that has it.
    Relative,
    /// As `Relative`, but in code that the preprocessor seems to leave out.
    Disabled,
    /// It is looked for beside the program's start, and then among the libraries.
    Module,
    /// It means a library, unless the program's own build says otherwise.
    Library,
}

/// How to make an import mean another path, with no change to any line's number.
#[derive(Debug)]
pub struct Respelling {
    pub span: Range<usize>,
    pub before: String,
    pub after: String,
}

#[derive(Debug)]
pub struct Definition {
    pub name: String,
    /// Two files that have the same one cannot be in one program.
    pub signature: String,
    /// A C variable with no value, which a source may define again.
    pub is_tentative: bool,
}

/// A place where a file takes the place of standard input or output, on every run.
#[derive(Debug, PartialEq)]
pub struct Redirection {
    pub line: usize,
    /// What does it, as in `freopen`.
    pub call: &'static str,
    pub is_input: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct JavaNames {
    pub package: Vec<String>,
    /// Where that is declared; empty, at the start, if it is not.
    pub package_span: std::ops::Range<usize>,
    pub public_class: Option<String>,
    /// The full names of the classes that have `main`, the likeliest first.
    pub main_classes: Vec<String>,
    /// It has `main` outside any class, so its class is named after the file.
    pub is_compact: bool,
}

impl Summary {
    /// Of a file that could not be read, and so may be anything.
    pub fn unknown() -> Self {
        Self { has_start: true, ..Self::default() }
    }

    pub(super) fn add_string(&mut self, literal: &str) {
        if literal.len() <= MAX_NAME_BYTES {
            self.strings.insert(literal.to_owned());
        }
    }

    pub(super) fn add_use(&mut self, name: &str) {
        if !self.used.contains(name) {
            self.used.insert(name.to_owned());
        }
    }
}

impl Respelling {
    pub(super) fn new(span: Range<usize>, before: &str, after: &str) -> Self {
        Self { span, before: before.to_owned(), after: after.to_owned() }
    }
}
