//! A type as any of the languages writes it, such as `List<int[]>`, `&mut [i32]` or `dict[str, int]`.

use serde::Serialize;

const MAX_DEPTH: usize = 32;
/// Words that say nothing of what a value is.
const QUALIFIERS: [&str; 8] =
    ["const", "final", "volatile", "restrict", "typename", "register", "extends", "super"];

/// The names `*`, `&`, `&mut`, `[]` and `?` wrap their first argument, `()` is a tuple, and `:` gives its
/// second argument a label. An array may have its length as a second argument. An unknown type has no name.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TypeName {
    pub name: String,
    pub arguments: Vec<TypeName>,
}

impl TypeName {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), arguments: Vec::new() }
    }

    pub fn inside(self, wrapper: &str) -> Self {
        Self { name: wrapper.to_owned(), arguments: vec![self] }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser { rest: text.trim_start(), depth: 0 };
        let found = parser.whole_type()?;
        if parser.rest.is_empty() { Some(found) } else { None }
    }

    /// Without its package or namespace.
    pub fn base(&self) -> &str {
        if self.name == ":" || self.name == "..." {
            return &self.name;
        }
        self.name.rsplit(['.', ':']).next().unwrap_or_default()
    }

    /// What a pointer points to, or an array holds.
    pub fn pointee(&self) -> Option<&TypeName> {
        if self.name == "*" || self.name == "[]" { self.arguments.first() } else { None }
    }

    pub fn without_reference(&self) -> &TypeName {
        if self.name.starts_with('&') { &self.arguments[0] } else { self }
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest.trim_start();
        true
    }

    /// A name with its path, or a lifetime.
    fn next_word(&self) -> &'a str {
        let mut end = usize::from(self.rest.starts_with('\''));
        loop {
            let rest = &self.rest[end..];
            match rest.chars().next() {
                Some(':') if rest.starts_with("::") => end += 2,
                Some('.') if !rest.starts_with("..") && end > 0 => end += 1,
                Some(letter) if letter.is_alphanumeric() || "_$".contains(letter) => {
                    end += letter.len_utf8()
                }
                _ => return &self.rest[..end],
            }
        }
    }

    fn skip_qualifiers(&mut self) {
        while let word = self.next_word()
            && (QUALIFIERS.contains(&word) || word.starts_with('\''))
        {
            self.eat(word);
        }
    }

    fn whole_type(&mut self) -> Option<TypeName> {
        self.depth += 1;
        let mut found = self.core()?;
        for _ in self.depth..MAX_DEPTH {
            self.skip_qualifiers();
            if self.eat("[") {
                if !self.eat("]") {
                    return None;
                }
                found = found.inside("[]");
            } else if self.eat("...") {
                found = found.inside("[]");
            } else if self.eat("*") {
                found = found.inside("*");
            } else if self.eat("&") {
                found = found.inside("&");
            } else if self.eat("?") || (self.eat("|") && self.eat("None")) {
                found = found.inside("?");
            } else {
                self.depth -= 1;
                return Some(found);
            }
        }
        None
    }

    fn core(&mut self) -> Option<TypeName> {
        if self.depth >= MAX_DEPTH {
            return None;
        }
        // Java's wildcard.
        self.eat("?");
        self.skip_qualifiers();
        if self.eat("&") {
            self.skip_qualifiers();
            let is_mutable = self.next_word() == "mut" && self.eat("mut");
            return Some(self.whole_type()?.inside(if is_mutable { "&mut" } else { "&" }));
        }
        if self.eat("...") {
            return Some(TypeName::named("..."));
        }
        for (open, close, name) in [("(", ")", "()"), ("[", "]", "[]")] {
            if self.eat(open) {
                let arguments = self.list(close)?;
                return (name == "()" || !arguments.is_empty())
                    .then(|| TypeName { name: name.to_owned(), arguments });
            }
        }
        let mut words = Vec::new();
        while let word = self.next_word()
            && !word.is_empty()
        {
            words.push(word);
            self.eat(word);
            self.skip_qualifiers();
        }
        let mut found = TypeName::named(&words.join(" "));
        if self.eat(":") {
            return Some(TypeName {
                name: ":".to_owned(),
                arguments: vec![found, self.whole_type()?],
            });
        }
        let is_array =
            self.rest.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(']'));
        if self.eat("<") {
            found.arguments = self.list(">")?;
        } else if !is_array && self.eat("[") {
            found.arguments = self.list("]")?;
        }
        Some(found)
    }

    fn list(&mut self, close: &str) -> Option<Vec<TypeName>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            let is_lifetime = self.rest.starts_with('\'');
            let item = self.whole_type()?;
            if !is_lifetime {
                items.push(item);
            }
            if !self.eat(",") && !self.eat(";") && !self.rest.starts_with(close) {
                return None;
            }
        }
        Some(items)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(found: &TypeName) -> String {
        let arguments = Vec::from_iter(found.arguments.iter().map(shape)).join(", ");
        if arguments.is_empty() {
            found.name.clone()
        } else {
            format!("{}⟨{arguments}⟩", found.name)
        }
    }

    #[test]
    fn each_language_s_types_are_read() {
        for (text, wanted) in [
            ("const std::vector<unsigned long long> &", "&⟨std::vector⟨unsigned long long⟩⟩"),
            ("Map<String, ? extends int[]>", "Map⟨String, []⟨int⟩⟩"),
            ("&'a mut [(i32, Word<'a>); 3]", "&mut⟨[]⟨()⟨i32, Word⟩, 3⟩⟩"),
            ("dict[str, tuple[int, ...]] | None", "?⟨dict⟨str, tuple⟨int, ...⟩⟩⟩"),
            ("record<age: int>", "record⟨:⟨age, int⟩⟩"),
            ("int...", "[]⟨int⟩"),
        ] {
            assert_eq!(shape(&TypeName::parse(text).unwrap()), wanted);
        }
        for text in [
            "list<int",
            "int]",
            "[]",
            "a<b c%>",
            &"list<".repeat(10_000),
            &format!("a{}", "*".repeat(99)),
        ] {
            assert_eq!(TypeName::parse(text), None);
        }
    }
}
