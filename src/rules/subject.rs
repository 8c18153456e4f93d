//! What a rule is about, as its author writes it.

use super::construct::{Construct, is_operator};

/// Keywords that are no construct here. As names, they would silently never be found.
const OTHER_KEYWORDS: &str = "async auto await case const def del delete elif else enum finally let \
    pass sizeof static template typedef union var";

#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    written: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// The parts of the name of a function, a type or a module.
    Name(Vec<String>),
    Method(String),
    Header(String),
    Construct(Construct),
    Operator(String),
}

impl Subject {
    /// The error is a sentence for the author.
    pub fn parse(text: &str) -> Result<Subject, String> {
        let written = text.trim();
        let advice = "write a name such as `sorted` or `math.sqrt`, a method such as `.sort`, \
            a header such as `<algorithm>`, an operator, or a construct such as `loop`";
        match kind_of(written) {
            Some(kind) => Ok(Subject { written: written.to_owned(), kind }),
            None if written.is_empty() => Err(format!("a rule cannot be empty; {advice}")),
            None => Err(format!("a rule cannot be about `{}`; {advice}", written.escape_debug())),
        }
    }

    /// A noun phrase that follows "uses" or "must use".
    pub fn describe(&self) -> String {
        match &self.kind {
            Kind::Name(_) => format!("`{}`", self.written.trim_end_matches("()")),
            Kind::Method(name) => format!("the method `.{name}`"),
            Kind::Header(_) => format!("the header `{}`", self.written),
            Kind::Construct(construct) => construct.describe().to_owned(),
            Kind::Operator(operator) => format!("the operator `{operator}`"),
        }
    }
}

fn kind_of(text: &str) -> Option<Kind> {
    if let Some(construct) = Construct::named(text) {
        return Some(Kind::Construct(construct));
    }
    if is_operator(text) {
        return Some(Kind::Operator(text.to_owned()));
    }
    if let Some(header) = header(text) {
        return Some(Kind::Header(header.to_owned()));
    }
    if OTHER_KEYWORDS.split(' ').any(|keyword| keyword == text) {
        return None;
    }
    // With brackets, `slice()` is the function and not the construct.
    let text = text.strip_suffix("()").unwrap_or(text);
    if let Some(method) = text.strip_prefix('.') {
        return if is_word(method) { Some(Kind::Method(method.to_owned())) } else { None };
    }
    let dotted = text.trim_start_matches("node:").replace("::", ".").replace('/', ".");
    let dotted = dotted.trim_start_matches('.').trim_end_matches(".*");
    let parts = Vec::from_iter(dotted.split('.').map(str::to_owned));
    if parts.iter().all(|part| is_word(part)) { Some(Kind::Name(parts)) } else { None }
}

fn header(text: &str) -> Option<&str> {
    let name = match text.strip_prefix('<') {
        Some(rest) => rest.strip_suffix('>')?,
        None if text.ends_with(".h") || text.ends_with(".hpp") => text,
        None => return None,
    };
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "_./+-".contains(letter));
    if is_plain && name.starts_with(char::is_alphanumeric) { Some(name) } else { None }
}

/// A Rust macro ends in `!`, and a JavaScript package may have hyphens.
fn is_word(text: &str) -> bool {
    let word = text.strip_suffix('!').unwrap_or(text);
    word.starts_with(|letter: char| letter.is_alphabetic() || "_$".contains(letter))
        && word.chars().all(|letter| letter.is_alphanumeric() || "_$-".contains(letter))
}
