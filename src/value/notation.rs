//! Values as people read and type them, which is nearly as Python writes them.

use super::wire::whole_number;
use super::{Collection, Float, MAX_DEPTH, Type, Value};
use crate::document::Mistake;
use crate::text;

/// How one language says these.
#[derive(Clone, Copy)]
pub struct Words {
    pub none: &'static str,
    pub truths: [&'static str; 2],
    /// Around a string.
    pub quote: char,
}

pub const PYTHON_WORDS: Words = Words { none: "None", truths: ["False", "True"], quote: '\'' };

impl Value {
    /// With the `declared` type, a record has its fields' names.
    pub fn show(&self, declared: Option<&Type>, words: Words) -> String {
        let declared = match declared {
            Some(Type::Option(inner)) => Some(&**inner),
            _ => declared,
        };
        let types = declared.map_or(Vec::new(), Type::parts);
        let show_part = |(index, part): (usize, &Value)| match self {
            Value::Node(_) if index > 0 => part.show(declared, words),
            _ => part.show(types.get(index % types.len().max(1)).copied(), words),
        };
        let parts = Vec::from_iter(self.parts().into_iter().enumerate().map(show_part));
        match (self, declared) {
            (Value::None, _) => words.none.to_owned(),
            (Value::Bool(truth), _) => words.truths[usize::from(*truth)].to_owned(),
            (Value::Int(number), _) => number.to_string(),
            (Value::Big(digits), _) => digits.clone(),
            (Value::Float(Float(number)), _) => format!("{number:?}"),
            (Value::Char(letter), _) => quoted(&letter.to_string(), '\''),
            (Value::Text(text), _) => quoted(text, words.quote),
            (Value::Other(what), _) => format!("⟨{}⟩", text::escape(what)),
            (Value::Many(Collection::Tuple, _), Some(Type::Record(fields))) => {
                let named = fields
                    .iter()
                    .zip(&parts)
                    .map(|((name, _), part)| format!("{}: {part}", quoted(name, words.quote)));
                format!("{{{}}}", Vec::from_iter(named).join(", "))
            }
            (Value::Many(Collection::Tuple, items), _) if items.len() == 1 => {
                format!("({},)", parts[0])
            }
            (Value::Many(Collection::Tuple, _) | Value::Node(_), _) => {
                format!("({})", parts.join(", "))
            }
            (Value::Many(Collection::Set, items), _)
                if items.is_empty() && words.none == "None" =>
            {
                "set()".to_owned()
            }
            (Value::Many(Collection::Set, _), _) => format!("{{{}}}", parts.join(", ")),
            (Value::Many(Collection::Linked, _), _) => format!("[{}]", parts.join(" -> ")),
            (Value::Many(Collection::List, _), _) => format!("[{}]", parts.join(", ")),
            (Value::Map(_), _) => format!(
                "{{{}}}",
                Vec::from_iter(parts.chunks(2).map(|entry| entry.join(": "))).join(", ")
            ),
        }
    }
}

fn quoted(text: &str, quote: char) -> String {
    let escaped = text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
    let spell = |letter: char| match text::escape(letter.to_string()) {
        long if long.starts_with("\\u") => format!("\\u{:04x}", u32::from(letter)),
        short => short,
    };
    format!("{quote}{}{quote}", escaped.chars().map(spell).collect::<String>())
}

/// Reads names and values from a text. Spans count from its start.
pub struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text.trim_start() }
    }

    pub fn position(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest.trim_start();
        true
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Mistake> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expected(&self, what: &str) -> Mistake {
        let width = self.rest.chars().next().map_or(0, char::len_utf8);
        Mistake::new(self.position()..self.position() + width, format!("expected {what}"))
    }

    /// Empty if none comes next.
    pub fn peek_name(&self) -> &'a str {
        self.rest
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next()
            .unwrap_or_default()
    }

    pub fn name(&mut self) -> &'a str {
        let name = self.peek_name();
        self.eat(name);
        name
    }

    /// The values up to `close`, which is eaten too.
    pub fn values_until(&mut self, close: &str) -> Result<Vec<Value>, Mistake> {
        Ok(self.items(close, 0)?.0)
    }

    pub fn value(&mut self) -> Result<Value, Mistake> {
        self.nested(0)
    }

    /// Also gives what stood after the first of them.
    fn items(
        &mut self,
        close: &str,
        depth: usize,
    ) -> Result<(Vec<Value>, Option<&'static str>), Mistake> {
        let (mut items, mut first_mark) = (Vec::new(), None);
        while !self.eat(close) {
            items.push(self.nested(depth + 1)?);
            let is_key =
                items.len() % 2 == 1 && close == "}" && first_mark.is_none_or(|mark| mark == ":");
            let marks: &[&'static str] = if is_key { &[":", ","] } else { &[",", "->"] };
            let mark = marks.iter().copied().find(|mark| self.eat(mark));
            if is_key && first_mark.is_some() && mark != first_mark {
                return Err(self.expected("`:`"));
            }
            if mark.is_none() && !self.rest.starts_with(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            first_mark = first_mark.or(mark);
        }
        Ok((items, first_mark))
    }

    fn nested(&mut self, depth: usize) -> Result<Value, Mistake> {
        if depth > MAX_DEPTH {
            return Err(self.expected("a value that nests less deeply"));
        }
        if self.eat("[") {
            return Ok(Value::list(self.items("]", depth)?.0));
        }
        if self.eat("(") {
            return Ok(Value::tuple(self.items(")", depth)?.0));
        }
        if self.eat("{") {
            return match self.items("}", depth)? {
                (items, Some(":")) if items.len() % 2 == 1 => {
                    Err(self.expected("a value for each key"))
                }
                (items, mark) if items.is_empty() || mark == Some(":") => Ok(Value::Map(
                    items.chunks(2).map(|entry| (entry[0].clone(), entry[1].clone())).collect(),
                )),
                (items, _) => Ok(Value::Many(Collection::Set, items)),
            };
        }
        if self.eat("set()") {
            return Ok(Value::Many(Collection::Set, Vec::new()));
        }
        match self.rest.chars().next() {
            Some(quote @ ('"' | '\'')) => self.string(quote),
            _ => self.word(),
        }
    }

    fn word(&mut self) -> Result<Value, Mistake> {
        let word = self
            .rest
            .split(|letter: char| !letter.is_alphanumeric() && !"+-._".contains(letter))
            .next()
            .unwrap_or_default();
        // The dash may be the start of an arrow.
        let word = word.strip_suffix('-').unwrap_or(word);
        let value = match word {
            "None" | "null" => Some(Value::None),
            "True" | "true" => Some(Value::Bool(true)),
            "False" | "false" => Some(Value::Bool(false)),
            _ => whole_number(word).or_else(|| {
                word.parse()
                    .ok()
                    .filter(|number: &f64| number.is_finite())
                    .map(|number| Value::Float(Float(number)))
            }),
        };
        let value = value.ok_or_else(|| {
            self.expected("a value, such as `12`, `'text'`, `True`, `None` or `[1, 2]`")
        })?;
        self.eat(word);
        Ok(value)
    }

    fn string(&mut self, quote: char) -> Result<Value, Mistake> {
        let (mut letters, mut text) = (self.rest[1..].chars(), String::new());
        loop {
            let letter = match letters.next().ok_or_else(|| self.expected("a quote that closes this one"))? {
                end if end == quote => break,
                '\\' => escaped(&mut letters).ok_or_else(|| self.expected("only the escapes \\n, \\r, \\t, \\xNN, \\uNNNN, \\\\ and quotes in this string"))?,
                letter => letter,
            };
            text.push(letter);
        }
        self.rest = letters.as_str().trim_start();
        Ok(Value::Text(text))
    }
}

fn escaped(letters: &mut std::str::Chars) -> Option<char> {
    let digits = match letters.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        own @ ('\\' | '\'' | '"') => return Some(own),
        'x' => 2,
        'u' => 4,
        _ => return None,
    };
    char::from_u32(u32::from_str_radix(&letters.take(digits).collect::<String>(), 16).ok()?)
}
