//! Reads one entry of `[input.values]`.

use super::formula::{self, MAX_MAGNITUDE};
use super::keys::{BoundKeys, NumberKeys, ORDERS, ValueKeys};
use super::names::{Names, Sort};
use crate::document::{Entry, Mistake, Table};
use crate::input::expr::{Expr, Id, Op};
use crate::input::format::{Atom, Graph, Kind, Notation, Order, Separator, Sequence, Spelling};

/// The keys that make a value something other than a number.
const SHAPES: [&str; 9] =
    ["list", "permutation", "grid", "tree", "graph", "edge_of", "node_of", "one_of", "alphabet"];

/// Adds the names that this declaration brings: its own, and one for each counted length.
pub fn add_names(name: &str, table: Option<&Table>, names: &mut Names) {
    let integer = Sort::Number { decimals: 0 };
    let Some(table) = table else { return names.add(name.to_owned(), integer) };
    let sort = match SHAPES.iter().find(|key| table.has(key)) {
        None | Some(&"node_of") => Sort::Number { decimals: decimals(table) },
        Some(_) => Sort::Other,
    };
    names.add(name.to_owned(), sort);
    for key in ["list", "length"] {
        if table.has(key) && table.get(key).is_some_and(|entry| entry.is_table()) {
            names.add(length_name(name, key, table), integer);
        }
    }
}

fn length_name(name: &str, key: &str, table: &Table) -> String {
    if key == "length" && table.has("list") {
        format!("len({name}[])")
    } else {
        format!("len({name})")
    }
}

fn decimals(table: &Table) -> u32 {
    if table.has("decimals") { NumberKeys(table).decimals().unwrap_or(0) } else { 0 }
}

pub fn is_graph(table: &Table) -> bool {
    table.has("tree") || table.has("graph")
}

/// A number, or a formula in quotes, in units of the last of `decimals` places.
pub fn bound(entry: &Entry, decimals: u32, names: &Names) -> Option<Expr> {
    let plain = entry.as_numeral().or_else(|| entry.as_str().map(str::to_owned));
    if let Some(value) = plain.and_then(|numeral| formula::numeral(&numeral, decimals)) {
        return Some(Expr::Const(value));
    }
    let Some(text) = entry.as_str() else {
        return entry.expected(&match decimals {
            0 => {
                "a whole number up to 10^30, or a formula in quotes (for fractions, set `decimals`)"
                    .to_owned()
            }
            _ => format!("a number with at most {decimals} decimal places, or a formula in quotes"),
        });
    };
    if let Ok(id) = names.find(text.trim())
        && names.sort(id) == (Sort::Number { decimals })
    {
        return Some(Expr::Var(id));
    }
    let expr = formula::formula(text, &|name| names.integer(name))
        .map_err(|mistake| entry.report_inside(mistake))
        .ok()?;
    match expr.with(Op::Mul, Expr::Const(10_i128.pow(decimals))) {
        Expr::Const(value) if value.abs() > MAX_MAGNITUDE => {
            entry.fail("a bound may be at most 10^30")
        }
        expr => Some(expr),
    }
}

/// Trees and graphs are read first, so that references to them find them in `kinds`.
pub struct Reader<'a> {
    pub name: &'a str,
    pub names: &'a Names,
    pub kinds: &'a mut [Option<Kind>],
}

impl Reader<'_> {
    pub fn kind(&mut self, table: &Table) -> Option<Kind> {
        table.know(&SHAPES);
        if is_graph(table) {
            return self.graph(table).map(|graph| Kind::Graph(Box::new(graph)));
        }
        let sequence = if let Some(entry) = ValueKeys(table).edge_of() {
            return self.graph_named(&entry).map(|(id, _)| Kind::EdgeOf(id));
        } else if let Some(entry) = ValueKeys(table).list() {
            self.list(table, &entry)
        } else if let Some(entry) = ValueKeys(table).permutation() {
            self.permutation(table, &entry)
        } else if let Some(entry) = ValueKeys(table).grid() {
            self.grid(table, &entry)
        } else if table.has("alphabet") {
            let once = once(table);
            self.string(table).map(|string| Sequence { once, ..string })
        } else {
            return self.atom(table).map(Kind::Atom);
        };
        sequence.map(|sequence| Kind::Sequence(Box::new(sequence)))
    }

    pub fn size(&self, entry: &Entry) -> Option<Expr> {
        match bound(entry, 0, self.names)? {
            Expr::Const(..0) => entry.fail("a size cannot be negative"),
            size => Some(size),
        }
    }

    fn atom(&self, table: &Table) -> Option<Atom> {
        if let Some(entry) = ValueKeys(table).one_of() {
            let words = words(&entry)?;
            return Some(Atom::new(
                Expr::Const(0),
                Expr::Const(words.len() as i128 - 1),
                Spelling::Words(words),
            ));
        }
        if let Some(entry) = ValueKeys(table).node_of() {
            let (id, graph) = self.graph_named(&entry)?;
            let atom =
                Atom::integer(Expr::Const(graph.first), graph.nodes.clone().plus(graph.first - 1));
            return Some(Atom { node_of: Some(id), ..atom });
        }
        self.number(table)
    }

    pub fn number(&self, table: &Table) -> Option<Atom> {
        table.know(&["decimals"]);
        let decimals = decimals(table);
        let read = |entry: Entry| bound(&entry, decimals, self.names);
        let min = BoundKeys(table).min().and_then(read);
        let max = BoundKeys(table).max().and_then(read);
        let near =
            NumberKeys(table).near().iter().flat_map(Entry::items).filter_map(read).collect();
        match (min?, max?) {
            (Expr::Const(min), Expr::Const(max)) if min > max => {
                table.fail("`min` is more than `max`")
            }
            (min, max) => Some(Atom { near, ..Atom::new(min, max, Spelling::Number { decimals }) }),
        }
    }

    /// A stated length, or `{ min, max }` for one that has to be counted.
    fn length(&mut self, table: &Table, entry: &Entry) -> Option<(Expr, Option<Id>)> {
        if !entry.is_table() {
            return Some((self.size(entry)?, None));
        }
        let id = self.names.find(&length_name(self.name, entry.key, table)).ok()?;
        let bounds = entry.table()?;
        let min = BoundKeys(&bounds).min().and_then(|entry| self.size(&entry));
        let max = BoundKeys(&bounds).max().and_then(|entry| self.size(&entry));
        self.kinds[id] = Some(Kind::Atom(Atom::integer(min?, max?)));
        Some((Expr::Var(id), Some(id)))
    }

    fn string(&mut self, table: &Table) -> Option<Sequence> {
        let letter = letter(table);
        let entry = ValueKeys(table).length()?;
        let (length, counted) = self.length(table, &entry)?;
        Some(Sequence { counted, ..Sequence::new(Kind::Atom(letter?), length, Separator::None) })
    }

    fn list(&mut self, table: &Table, entry: &Entry) -> Option<Sequence> {
        let item = if table.has("alphabet") {
            self.string(table).map(|string| Kind::Sequence(Box::new(string)))
        } else {
            self.atom(table).map(Kind::Atom)
        };
        let (separator, distinct) =
            (separator(table), ValueKeys(table).distinct().unwrap_or(false));
        let order = order(table);
        let (length, counted) = self.length(table, entry)?;
        let list = Sequence { counted, order, distinct, ..Sequence::new(item?, length, separator) };
        match separator {
            Separator::Line if counted.is_some() => {
                entry.fail("a list with `per_line` needs a stated length; or use `repeat … until`")
            }
            Separator::Space if list.has_spaces() => {
                table.fail("strings that may hold spaces need `per_line = true`")
            }
            _ => Some(list),
        }
    }

    fn permutation(&self, table: &Table, entry: &Entry) -> Option<Sequence> {
        let (first, separator) = (first(table), separator(table));
        let length = self.size(entry)?;
        let item = Atom::integer(Expr::Const(first), length.clone().plus(first - 1));
        Some(Sequence { distinct: true, ..Sequence::new(Kind::Atom(item), length, separator) })
    }

    fn grid(&self, table: &Table, entry: &Entry) -> Option<Sequence> {
        let (cell, separator, once) = if table.has("alphabet") {
            (letter(table), Separator::None, once(table))
        } else {
            (self.atom(table), Separator::Space, Vec::new())
        };
        let [rows, columns] = &entry.items()[..] else {
            return entry.expected("the rows and the columns, as in [\"r\", \"c\"]");
        };
        let (rows, columns) = (self.size(rows), self.size(columns));
        let row = Sequence::new(Kind::Atom(cell?), columns?, separator);
        Some(Sequence {
            once,
            ..Sequence::new(Kind::Sequence(Box::new(row)), rows?, Separator::Line)
        })
    }

    fn graph(&self, table: &Table) -> Option<Graph> {
        let is_tree = table.has("tree");
        let nodes = if is_tree { ValueKeys(table).tree() } else { ValueKeys(table).graph() };
        let nodes = nodes.and_then(|entry| self.size(&entry));
        let weight = ValueKeys(table).weight().and_then(|entry| self.number(&entry.table()?));
        let (first, directed) = (first(table), ValueKeys(table).directed().unwrap_or(false));
        if !is_tree {
            let edges = ValueKeys(table).edges().and_then(|entry| self.size(&entry));
            let (simple, connected, acyclic) = (
                ValueKeys(table).simple().unwrap_or(true),
                ValueKeys(table).connected().unwrap_or(false),
                ValueKeys(table).acyclic().unwrap_or(false),
            );
            let notation = Notation::Edges;
            return Some(Graph {
                nodes: nodes?,
                edges: edges?,
                first,
                notation,
                weight,
                is_tree,
                directed,
                simple,
                connected,
                acyclic,
            });
        }
        let as_parents = ValueKeys(table).r#as();
        let ordered = ValueKeys(table).parents_first().unwrap_or(false);
        let notation = match as_parents {
            Some(true) if weight.is_some() => {
                return table.fail(
                    "a tree written as parents has no `weight`; add a list of `n - 1` numbers",
                );
            }
            Some(true) => Notation::Parents { ordered },
            _ if ordered => return table.fail("`parents_first` needs `as = \"parents\"`"),
            _ => Notation::Edges,
        };
        let edges = nodes.clone()?.plus(-1);
        Some(Graph {
            nodes: nodes?,
            edges,
            first,
            notation,
            weight,
            is_tree,
            directed,
            simple: true,
            connected: true,
            acyclic: true,
        })
    }

    fn graph_named(&self, entry: &Entry) -> Option<(Id, &Graph)> {
        let report = |mistake| entry.document.report(Mistake { span: entry.span(), ..mistake });
        let id = self.names.find(entry.string()?).map_err(report).ok()?;
        match &self.kinds[id] {
            Some(Kind::Graph(graph)) => Some((id, graph)),
            // It may be a graph whose own mistake is reported.
            None if self.names.sort(id) == Sort::Other && entry.document.mistake_count() > 0 => {
                None
            }
            _ => entry.expected("the name of a tree or a graph"),
        }
    }
}

pub fn order(table: &Table) -> Option<Order> {
    let entry = ValueKeys(table).sorted()?;
    match entry.as_bool() {
        Some(sorted) => sorted.then_some(Order::Ascending),
        None => entry.one_of(&ORDERS),
    }
}

pub fn first(table: &Table) -> i128 {
    ValueKeys(table).first().map_or(1, i128::from)
}

fn separator(table: &Table) -> Separator {
    if ValueKeys(table).per_line().unwrap_or(false) { Separator::Line } else { Separator::Space }
}

fn words(entry: &Entry) -> Option<Vec<String>> {
    let mut words = Vec::new();
    for item in entry.items() {
        let word = item.as_numeral().or_else(|| item.string().map(str::to_owned))?;
        if word.is_empty() || word.contains(char::is_whitespace) || words.contains(&word) {
            return item.fail("each choice must be one word, different from the others");
        }
        words.push(word);
    }
    if words.is_empty() {
        entry.expected("a list of words, as in [\"yes\", \"no\"]")
    } else {
        Some(words)
    }
}

/// The letters of `alphabet`, and after them those of `once`. A text that is no line of an input
/// `may_break_lines`, and may have any other character too.
pub fn alphabet(table: &Table, may_break_lines: bool) -> Option<(Vec<char>, usize)> {
    let entry = ValueKeys(table).alphabet()?;
    let mut once: Vec<char> = Vec::new();
    if table.has("once") && !table.has("list") {
        once.extend(ValueKeys(table).once()?.string()?.chars());
    }
    let mut letters = Vec::new();
    let mut rest = &entry.string()?.chars().collect::<Vec<_>>()[..];
    while let [from, tail @ ..] = rest {
        let to;
        (to, rest) = match tail {
            ['-', to, tail @ ..] if from < to => (to, tail),
            _ => (from, tail),
        };
        letters.extend((*from..=*to).filter(|letter| !once.contains(letter)).take(MAX_LETTERS + 1));
        if letters.len() > MAX_LETTERS {
            return entry.fail(format!("an alphabet may have at most {MAX_LETTERS} letters"));
        }
    }
    let mut seen = std::collections::HashSet::new();
    letters.retain(|&letter| seen.insert(letter));
    let common = letters.len();
    letters.extend(once.into_iter().filter(|&letter| seen.insert(letter)));
    let is_odd = |&letter: &char| letter.is_control() || (letter.is_whitespace() && letter != ' ');
    let fits_a_line = letters[..common].iter().any(|&letter| letter != ' ')
        && !letters[common..].contains(&' ')
        && !letters.iter().any(is_odd);
    if common == 0 || letters.contains(&'\0') || !(fits_a_line || may_break_lines) {
        return entry.expected("printable letters and ranges, as in \"a-z0-9\"");
    }
    Some((letters, common))
}

const MAX_LETTERS: usize = 1000;

/// Its range leaves out the letters of `once`, which are placed apart.
fn letter(table: &Table) -> Option<Atom> {
    let (letters, common) = alphabet(table, false)?;
    Some(Atom::new(Expr::Const(0), Expr::Const(common as i128 - 1), Spelling::Letters(letters)))
}

fn once(table: &Table) -> Vec<i128> {
    table.know(&["once"]);
    alphabet(table, false)
        .map_or(Vec::new(), |(letters, common)| (common as i128..letters.len() as i128).collect())
}
