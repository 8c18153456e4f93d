//! Parses the `layout` text, and checks that each value is read before anything relies on it.

use super::formula::{self, is_name};
use super::names::Names;
use crate::document::{Mistake, Span};
use crate::input::command::END_OF_SECTION;
use crate::input::expr::{Expr, Id};
use crate::input::format::{Atom, Kind, Node, Repeat, Rule, Separator, Until};

/// How deeply `repeat` and `either` may nest.
const MAX_DEPTH: usize = 8;

pub const KEYWORDS: [&str; 4] = ["repeat", "either", "or", "until"];

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Arguments,
    File,
    Stdin,
}

pub struct Layout {
    pub nodes: Vec<Node>,
    /// Those of each section.
    pub mistakes: Vec<Vec<Mistake>>,
    /// For each value, whether the layout uses it.
    pub used: Vec<bool>,
}

/// A section can rely on the values of those before it. A kind is `None` where its declaration had
/// a mistake.
pub fn parse(
    sections: &[(Place, &str)],
    names: &Names,
    kinds: &[Option<Kind>],
    rules: &[Rule],
) -> Layout {
    let mut parser = Parser {
        place: Place::Stdin,
        text: "",
        lines: Vec::new(),
        next: 0,
        names,
        kinds,
        rules,
        scope: Vec::new(),
        mistakes: Vec::new(),
        used: vec![false; kinds.len()],
    };
    let (mut nodes, mut mistakes) = (Vec::new(), Vec::new());
    for &(place, text) in sections {
        nodes.extend(parser.section(place, text));
        mistakes.push(std::mem::take(&mut parser.mistakes));
    }
    Layout { nodes, mistakes, used: parser.used }
}

#[derive(Clone)]
struct Line<'a> {
    indent: usize,
    words: Vec<Word<'a>>,
}

#[derive(Clone)]
struct Word<'a> {
    text: &'a str,
    span: Span,
}

impl Word<'_> {
    fn unquoted(&self) -> Option<&str> {
        self.text.strip_prefix('"')?.strip_suffix('"')
    }
}

fn split_lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let margin = line.chars().take_while(|letter| letter.is_whitespace());
        let indent = margin.map(|letter| if letter == '\t' { 4 } else { 1 }).sum();
        let mut words = Vec::new();
        let mut rest = line.trim_start();
        while !rest.is_empty() && !rest.starts_with('#') {
            let closing_quote =
                rest.strip_prefix('"').and_then(|inside| inside.find('"')).map(|end| end + 2);
            let length =
                closing_quote.or_else(|| rest.find(char::is_whitespace)).unwrap_or(rest.len());
            let start = offset + line.len() - rest.len();
            words.push(Word { text: &rest[..length], span: start..start + length });
            rest = rest[length..].trim_start();
        }
        if !words.is_empty() {
            lines.push(Line { indent, words });
        }
        offset += line.len();
    }
    lines
}

struct Parser<'a> {
    place: Place,
    text: &'a str,
    lines: Vec<Line<'a>>,
    next: usize,
    names: &'a Names,
    kinds: &'a [Option<Kind>],
    rules: &'a [Rule],
    /// The values that have been read at this point of the input.
    scope: Vec<Id>,
    mistakes: Vec<Mistake>,
    used: Vec<bool>,
}

impl<'a> Parser<'a> {
    fn fail(&mut self, span: Span, message: impl Into<String>) {
        self.mistakes.push(Mistake::new(span, message));
    }

    fn take_line(&mut self, wanted: impl Fn(&Line) -> bool) -> Option<Line<'a>> {
        let line = self.lines.get(self.next).filter(|line| wanted(line))?.clone();
        self.next += 1;
        Some(line)
    }

    fn section(&mut self, place: Place, text: &'a str) -> Vec<Node> {
        (self.place, self.text, self.lines, self.next) = (place, text, split_lines(text), 0);
        if self.lines.is_empty() {
            self.fail(0..0, "the layout is empty");
        }
        let indent = self.lines.iter().map(|line| line.indent).min().unwrap_or(0);
        let mut nodes = self.block(indent, 0);
        match nodes.last_mut() {
            _ if place == Place::Stdin => {}
            Some(Node::Repeat(repeat)) if repeat.until == Some(Until::EndOfInput) => {
                repeat.until = Some(Until::Line(END_OF_SECTION.to_owned()));
            }
            _ => nodes.extend([Node::Literal(END_OF_SECTION.to_owned()), Node::EndOfLine]),
        }
        nodes
    }

    /// Arguments are parted at spaces, so one with a space would become several unasked.
    fn refuse_spaces_in_argument(&mut self, word: &Word, has_spaces: bool) {
        if self.place == Place::Arguments && has_spaces {
            self.fail(
                word.span.clone(),
                "a declared argument cannot hold a space; use [[cases]] for that",
            );
        }
    }

    fn block(&mut self, indent: usize, depth: usize) -> Vec<Node> {
        let mut nodes = Vec::new();
        while let Some(line) = self.take_line(|line| line.indent >= indent) {
            let first = line.words[0].clone();
            if line.indent > indent {
                self.fail(
                    first.span.clone(),
                    "this line is indented, but it follows no `repeat`, `either` or `or`",
                );
            }
            match first.text.trim_end_matches(':') {
                "repeat" | "either" if depth == MAX_DEPTH => {
                    self.fail(
                        first.span,
                        format!("`repeat` and `either` may nest at most {MAX_DEPTH} deep"),
                    );
                    while self.take_line(|inner| inner.indent > line.indent).is_some() {}
                }
                "repeat" => self.repeat(&line, depth, &mut nodes),
                "either" => nodes.push(self.either(line, depth)),
                "or" => {
                    self.fail(first.span, "`or` must follow an `either` with the same indentation")
                }
                _ => self.line(&line.words, &mut nodes),
            }
        }
        nodes
    }

    /// The lines indented under `header`.
    fn body(&mut self, header: &Line, depth: usize) -> Vec<Node> {
        let inside = self.lines[self.next..].iter().take_while(|line| line.indent > header.indent);
        match inside.map(|line| line.indent).min() {
            Some(indent) => self.block(indent, depth + 1),
            None => Vec::new(),
        }
    }

    fn repeat(&mut self, line: &Line, depth: usize, nodes: &mut Vec<Node>) {
        let keyword = line.words[0].span.clone();
        let until_word = line.words.iter().find(|word| word.text == "until");
        let line_end = line.words[line.words.len() - 1].span.end;
        let end = line_end - usize::from(self.text[..line_end].ends_with(':'));
        let count_span = keyword.end.min(end)..until_word.map_or(end, |word| word.span.start);
        let until = until_word.map(|word| match self.text[word.span.end..end].trim() {
            "eof" | "EOF" => Until::EndOfInput,
            last => {
                Until::Line(last.replace('"', "").split_whitespace().collect::<Vec<_>>().join(" "))
            }
        });

        let count = if self.text[count_span.clone()].trim().is_empty() {
            let mistake = Mistake::new(keyword.clone(), "`repeat` needs a count");
            self.mistakes.push(
                mistake.help("write `repeat n:`, or `repeat t until eof:` and give `t` its bounds"),
            );
            Expr::Const(0)
        } else {
            self.count(count_span, until.is_some())
        };
        if let (Some(_), Expr::Var(id)) = (&until, &count) {
            nodes.push(Node::Unwritten(*id));
        }

        let (outer_scope, first_inside) = (self.scope.len(), self.next);
        let body = self.body(line, depth);
        self.scope.truncate(outer_scope);
        if self.next == first_inside {
            self.fail(keyword.clone(), "indent the lines to repeat under `repeat`");
        }
        if until == Some(Until::EndOfInput) && (depth > 0 || self.next < self.lines.len()) {
            self.fail(keyword, "nothing can follow `repeat … until eof`");
        }
        nodes.push(Node::Repeat(Repeat { count, until, body }));
    }

    fn count(&mut self, span: Span, unwritten: bool) -> Expr {
        let count =
            match formula::formula(&self.text[span.clone()], &|name| self.names.integer(name)) {
                Ok(count) => count,
                Err(mistake) => {
                    let span = span.start + mistake.span.start..span.start + mistake.span.end;
                    self.mistakes.push(Mistake { span, ..mistake });
                    return Expr::Const(0);
                }
            };
        match count {
            _ if !unwritten => self.require("this `repeat`", count.vars(), &span),
            Expr::Var(id) if !self.scope.contains(&id) => self.use_value(id, &span),
            _ => self.fail(span, "before `until`, name a value that gives the bounds on the number of rounds and is not in the input"),
        }
        count
    }

    fn either(&mut self, first: Line<'a>, depth: usize) -> Node {
        let (indent, keyword) = (first.indent, first.words[0].span.clone());
        let mut branches = Vec::new();
        let mut next = Some(first);
        while let Some(line) = next {
            let outer_scope = self.scope.len();
            let mut branch = Vec::new();
            if line.words.len() > 1 {
                self.line(&line.words[1..], &mut branch);
            }
            branch.extend(self.body(&line, depth));
            self.scope.truncate(outer_scope);
            let opening = branch
                .iter()
                .find(|node| matches!(node, Node::EndOfLine | Node::Repeat(_) | Node::Either(_)));
            if !matches!(opening, Some(Node::EndOfLine)) {
                self.fail(
                    line.words[0].span.clone(),
                    "an alternative must start with a line that tells it from the others",
                );
            }
            branches.push(branch);
            next = self.take_line(|line| {
                line.indent == indent && matches!(line.words[0].text, "or" | "or:")
            });
        }
        if branches.len() < 2 {
            self.fail(keyword, "`either` needs an `or` line after it");
        }
        Node::Either(branches)
    }

    fn line(&mut self, words: &[Word], nodes: &mut Vec<Node>) {
        for (index, word) in words.iter().enumerate() {
            if let Some(literal) = word.unquoted() {
                self.refuse_spaces_in_argument(word, literal.contains(char::is_whitespace));
                nodes.extend(
                    literal.split_whitespace().map(|piece| Node::Literal(piece.to_owned())),
                );
            } else if is_name(word.text) {
                let Some(kind) = self.value(word, nodes) else { continue };
                let has_spaces = matches!(kind, Kind::Sequence(sequence) if sequence.has_spaces());
                self.refuse_spaces_in_argument(word, has_spaces);
                if kind.spans_lines() && words.len() == 1 {
                    return;
                } else if kind.spans_lines() {
                    self.fail(
                        word.span.clone(),
                        format!(
                            "`{}` takes several lines, so it must stand alone on its line",
                            word.text
                        ),
                    );
                } else if runs_to_end_of_line(kind) && index + 1 < words.len() {
                    self.fail(
                        word.span.clone(),
                        format!(
                            "`{}` ends where its line ends, so nothing can follow it",
                            word.text
                        ),
                    );
                }
            } else if word.text.contains(|letter: char| letter.is_alphabetic() || letter == '"') {
                let mistake =
                    Mistake::new(word.span.clone(), format!("`{}` is not a name", word.text));
                self.mistakes.push(
                    mistake
                        .help("separate names with spaces, and put fixed words in double quotes"),
                );
            } else {
                nodes.push(Node::Literal(word.text.to_owned()));
            }
        }
        nodes.push(Node::EndOfLine);
    }

    fn value(&mut self, word: &Word, nodes: &mut Vec<Node>) -> Option<&'a Kind> {
        let id = match self.names.find(word.text) {
            Ok(id) => id,
            Err(mistake) => {
                self.mistakes.push(Mistake { span: word.span.clone(), ..mistake });
                return None;
            }
        };
        if self.scope.contains(&id) {
            self.fail(
                word.span.clone(),
                format!("`{}` was already read; give this value a name of its own", word.text),
            );
        }
        let kind = self.kinds[id].as_ref();
        let mut read = vec![id];
        if let Some(Kind::Sequence(sequence)) = kind
            && let Some(length) = sequence.counted
        {
            self.use_value(length, &word.span);
            nodes.push(Node::Unwritten(length));
            self.scope.push(length);
            read.push(length);
        }
        self.use_value(id, &word.span);
        self.scope.push(id);
        let is_due = |rule: &Rule| {
            let vars = rule.vars();
            vars.iter().any(|var| read.contains(var))
                && vars.iter().all(|var| self.scope.contains(var))
        };
        let rules = (0..self.rules.len()).filter(|&index| is_due(&self.rules[index])).collect();
        nodes.push(Node::Value { id, rules });
        kind
    }

    fn use_value(&mut self, id: Id, span: &Span) {
        self.used[id] = true;
        let Some(kind) = &self.kinds[id] else { return };
        let mut needed: Vec<Id> = kind.formulas().iter().flat_map(|expr| expr.vars()).collect();
        match (kind, kind.innermost()) {
            (Kind::EdgeOf(graph), _) | (_, Some(Atom { node_of: Some(graph), .. })) => {
                needed.push(*graph)
            }
            _ => {}
        }
        // Each string of a list has a length of its own, which nothing else can name.
        if let Kind::Sequence(outer) = kind
            && let Kind::Sequence(inner) = &outer.item
            && let Some(length) = inner.counted
        {
            needed.retain(|&other| other != length);
            self.use_value(length, span);
        }
        self.require(&format!("`{}`", self.names.name(id)), needed, span);
    }

    fn require(&mut self, user: &str, needed: Vec<Id>, span: &Span) {
        if let Some(&missing) = needed.iter().find(|id| !self.scope.contains(id)) {
            let message = format!(
                "{user} relies on `{}`, which has not been read at this point",
                self.names.name(missing)
            );
            let help = "a value is known from where the layout reads it to the end of that block";
            self.mistakes.push(Mistake::new(span.clone(), message).help(help));
        }
    }
}

fn runs_to_end_of_line(kind: &Kind) -> bool {
    matches!(kind, Kind::Sequence(sequence)
        if sequence.has_spaces() || (sequence.counted.is_some() && sequence.separator == Separator::Space))
}
