//! Reads an `[input]` section into a [`Format`].

mod condition;
mod formula;
mod keys;
mod kinds;
mod layout;
mod names;
mod parameters;

use super::expr::{Expr, Op};
use super::format::{Declared, Format, Kind, MAX_SUMS, Node, Rule, visit};
use super::generate;
use crate::document::{Entry, Mistake, Table};

use layout::Place;
use names::{Names, Sort};

pub use condition::declare_condition;
pub use formula::is_name;
pub use keys::{InputKeys, length, parameter};
pub use parameters::declare_parameters;

const MAX_VALUES: usize = 200;

pub fn declare(section: &Table) -> Option<Format> {
    let (document, section) = (section.document, InputKeys(section));
    let mistakes_before = document.mistake_count();
    let layout_entries = layout_entries(section);
    let rule_entries = section.rules().map_or(Vec::new(), |entry| entry.items());
    let values = section.values()?.table()?;
    let entries = values.entries();
    if entries.len() > MAX_VALUES {
        return values.fail(format!("an input may have at most {MAX_VALUES} values"));
    }

    let (names, kinds) = read_values(&entries);
    let rules = read_rules(&rule_entries, &names);
    let texts = layout_entries.iter().map(|(place, entry)| Some((*place, entry.string()?)));
    let (_, last_layout) = layout_entries.last()?;
    let layout = layout::parse(&texts.collect::<Option<Vec<_>>>()?, &names, &kinds, &rules);
    if layout.mistakes.iter().all(Vec::is_empty) {
        for entry in
            entries.iter().filter(|entry| names.find(entry.key).is_ok_and(|id| !layout.used[id]))
        {
            document.report(Mistake::new(
                entry.key_span.clone(),
                format!("`{}` is not in the layout", entry.key),
            ));
        }
    }
    for ((_, entry), mistakes) in layout_entries.iter().zip(layout.mistakes) {
        mistakes.into_iter().for_each(|mistake| entry.report_inside(mistake));
    }
    if document.mistake_count() > mistakes_before {
        return None;
    }

    let files = layout_entries.iter().filter(|(place, _)| *place == Place::File);
    let format = Format {
        has_arguments: section.args().is_some(),
        files: files.map(|(_, entry)| entry.key.to_owned()).collect(),
        ..assemble(&names, kinds.into_iter().collect::<Option<_>>()?, layout.nodes, rules)
    };
    for (index, entry) in rule_entries.iter().enumerate() {
        let mut placed = false;
        visit(&format.layout, &mut |node| {
            placed |= matches!(node, Node::Value { rules, .. } if rules.contains(&index))
        });
        if !placed {
            entry.fail::<()>(
                "there is no place in the input where all the values of this rule are known",
            );
        }
    }
    match generate::check_possible(&format) {
        Ok(()) => Some(format),
        Err(reason) => last_layout.fail(reason),
    }
}

/// The layouts of the arguments, of each file and of standard input, in that order.
fn layout_entries<'a>(section: InputKeys<'_, 'a>) -> Vec<(Place, Entry<'a>)> {
    let mut entries = Vec::from_iter(section.args().map(|entry| (Place::Arguments, entry)));
    let files = section.files().and_then(|entry| entry.table());
    entries.extend(files.iter().flat_map(Table::entries).map(|entry| (Place::File, entry)));
    if entries.is_empty() {
        section.require("layout", "\"a b\"");
    }
    entries.extend(section.layout().map(|entry| (Place::Stdin, entry)));
    entries
}

fn read_values(entries: &[Entry]) -> (Names, Vec<Option<Kind>>) {
    let mut names = Names::default();
    let mut tables = Vec::new();
    for entry in entries {
        if !formula::is_name(entry.key) || layout::KEYWORDS.contains(&entry.key) {
            let mistake = Mistake::new(
                entry.key_span.clone(),
                format!("`{}` cannot be the name of a value", entry.key),
            );
            entry.document.report(
                mistake.help("use letters, digits and `_`, and none of the layout's own words"),
            );
        }
        let (id, table) = (names.len(), entry.table());
        kinds::add_names(entry.key, table.as_ref(), &mut names);
        tables.extend(table.map(|table| (id, table)));
    }
    tables.sort_by_key(|(_, table)| !kinds::is_graph(table));
    let mut kinds = vec![None; names.len()];
    for (id, table) in tables {
        let kind =
            kinds::Reader { name: names.name(id), names: &names, kinds: &mut kinds }.kind(&table);
        kinds[id] = kind;
    }
    (names, kinds)
}

fn read_rules(entries: &[Entry], names: &Names) -> Vec<Rule> {
    let mut sums = 0;
    let read = |entry: &Entry| {
        let rule = formula::rule(entry.string()?, &|name| names.integer(name));
        let mut rule = rule.map_err(|mistake| entry.report_inside(mistake)).ok()?;
        if rule.sum.is_some() {
            if sums == MAX_SUMS {
                return entry.fail(format!("an input may have at most {MAX_SUMS} sums"));
            }
            rule.sum = Some(sums);
            sums += 1;
        }
        Some(rule)
    };
    entries.iter().filter_map(read).collect()
}

fn assemble(names: &Names, kinds: Vec<Kind>, layout: Vec<Node>, rules: Vec<Rule>) -> Format {
    let mut sizes: Vec<_> = kinds.iter().flat_map(Kind::sizes).flat_map(Expr::vars).collect();
    visit(&layout, &mut |node| {
        if let Node::Repeat(repeat) = node {
            sizes.extend(repeat.count.vars());
        }
    });
    let mut named: Vec<_> = kinds.iter().flat_map(Kind::formulas).flat_map(Expr::vars).collect();
    named.extend(rules.iter().flat_map(Rule::vars).chain(sizes.iter().copied()));
    let declared = |(id, kind)| Declared {
        name: names.name(id).to_owned(),
        kind,
        is_size: sizes.contains(&id),
        is_named: named.contains(&id),
    };
    let values = kinds.into_iter().enumerate().map(declared).collect();
    Format { values, layout, rules, has_arguments: false, files: Vec::new() }
}

/// The same format under a group's `limits`: `n = 8` lowers a maximum, and
/// `n = { min = 2, max = 8 }` moves either end.
pub fn narrow(format: &Format, limits: &Table) -> Option<Format> {
    let mut names = Names::default();
    format.values.iter().for_each(|value| names.add(value.name.clone(), Sort::Other));
    let mut narrowed = format.clone();
    for entry in limits.entries() {
        narrow_one(&mut narrowed, &names, &entry);
    }
    match generate::check_possible(&narrowed) {
        Ok(()) => Some(narrowed),
        Err(reason) => limits.fail(reason),
    }
}

fn narrow_one(format: &mut Format, names: &Names, entry: &Entry) -> Option<()> {
    let report =
        |mistake| entry.document.report(Mistake { span: entry.key_span.clone(), ..mistake });
    let id = names.find(entry.key).map_err(report).ok()?;
    let atom = format.values[id].kind.innermost_mut();
    let Some((decimals, atom)) = atom.and_then(|atom| Some((atom.decimals()?, atom))) else {
        return entry.fail(format!("`{}` holds no numbers to limit", entry.key));
    };
    let ends = if entry.is_table() {
        let table = entry.table()?;
        [table.get("min"), table.get("max")]
    } else {
        [None, Some(entry.clone())]
    };
    for ((end, op), limit) in
        [(&mut atom.min, Op::Max), (&mut atom.max, Op::Min)].into_iter().zip(ends)
    {
        if let Some(limit) = limit {
            *end = end.clone().with(op, kinds::bound(&limit, decimals, names)?);
        }
    }
    Some(())
}
