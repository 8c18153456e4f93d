//! What the dialects share in writing a call, a signature or a stub.

use super::{Binding, SAVED_TEST_MARK};
use crate::calls::{Call, Interface, Member, NodeNames, Script, Unit};
use crate::syntax::{Signature, TypeName};
use crate::text;
use crate::value::{Collection, Type, Value};

/// One call that is being written.
pub struct Site<'a> {
    pub binding: &'a Binding,
    pub unit: &'a Unit,
    pub call: &'a Call,
    pub object: String,
    /// It must compile and run. Otherwise it is only read, and may be shorter.
    pub is_program: bool,
}

impl Binding {
    /// Each call as the program's author would write it.
    pub fn spell(&self, script: &Script) -> Vec<String> {
        self.spell_for(script, false)
    }

    fn spell_for(&self, script: &Script, is_program: bool) -> Vec<String> {
        let spell = |(call, object)| {
            self.dialect.call(&Site { binding: self, unit: &script.unit, call, object, is_program })
        };
        script.calls.iter().zip(script.object_names()).map(spell).collect()
    }

    /// A program that makes these calls, to lie beside the student's own. `remark` is about the last.
    pub fn program(&self, script: &Script, remark: &str) -> String {
        let mut lines = self.spell_for(script, true);
        let (last, has_result) = (
            lines.pop().unwrap_or_default(),
            script.member(script.calls.len() - 1).returns.is_some(),
        );
        // A backslash can end a comment early in Java, and carry it on to the next line in C.
        self.dialect.program(
            self,
            &lines,
            (&last, has_result),
            &format!("{SAVED_TEST_MARK}: {}", text::clip(&remark.replace('\\', "＼"), 200)),
        )
    }
}

impl Site<'_> {
    pub fn member(&self) -> &Member {
        &self.unit.members[self.call.member]
    }

    pub fn signature(&self) -> Option<&Signature> {
        self.binding.signature(self.unit, self.call.member)
    }

    pub fn is_constructor(&self) -> bool {
        self.unit.is_constructor(self.call.member)
    }

    /// As the program spells it.
    pub fn name(&self) -> &str {
        match self.binding.class(self.unit) {
            Some(class) if self.is_constructor() => &class.name,
            _ => self.signature().map_or(&self.member().name, |own| &own.name),
        }
    }

    /// Each argument, spelt with its declared type and the type that the program gives it.
    pub fn arguments(&self, spell: impl Fn(&Value, &Type, &TypeName) -> String) -> String {
        let spell_one = |(index, value): (usize, &Value)| {
            let own = self.signature().and_then(|signature| signature.parameters.get(index));
            let found =
                own.map(|own| self.binding.found.resolve(&own.type_name)).unwrap_or_default();
            spell(value, &self.member().parameters()[index].declared, &found)
        };
        joined(self.call.arguments.iter().enumerate().map(spell_one))
    }

    /// What the class's type parameters stand for, in order.
    pub fn type_arguments(&self) -> Vec<Type> {
        let (meanings, class) =
            (self.binding.generics(self.unit, 0), self.binding.class(self.unit));
        class.iter().flat_map(|class| &class.generics).map(|name| meanings[name].clone()).collect()
    }
}

pub fn joined(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// Each on a line of its own, indented by so many spaces.
pub fn indented<'a>(texts: impl IntoIterator<Item = &'a String>, spaces: usize) -> String {
    let indent = |line: &str| {
        if line.is_empty() { "\n".to_owned() } else { format!("{:spaces$}{line}\n", "") }
    };
    texts.into_iter().flat_map(|text| text.lines()).map(indent).collect()
}

pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && snake.ends_with(|last: char| last != '_') {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

pub fn pascal_case(name: &str) -> String {
    name.split('_')
        .filter(|word| !word.is_empty())
        .map(|word| word[..1].to_uppercase() + &word[1..])
        .collect()
}

pub fn camel_case(name: &str) -> String {
    let pascal = pascal_case(name);
    pascal.get(..1).map_or(String::new(), |first| first.to_lowercase() + &pascal[1..])
}

/// A record's type has no name of its own, so it goes by its fields.
pub fn record_name(fields: &[(String, Type)]) -> String {
    fields.iter().map(|(name, _)| pascal_case(name)).collect()
}

pub fn without_option(declared: &Type) -> &Type {
    match declared {
        Type::Option(inner) => inner,
        _ => declared,
    }
}

/// The values right inside `value`, each with its type. A map's entries are pairs, and a tree's
/// subtrees are trees.
pub fn typed_items(value: &Value, declared: &Type) -> Vec<(Value, Type)> {
    let types = match without_option(declared) {
        Type::Map(key, held) => vec![Type::Tuple(vec![(**key).clone(), (**held).clone()])],
        tree @ Type::Tree(item) => vec![(**item).clone(), tree.clone(), tree.clone()],
        Type::Text => vec![Type::Char],
        other => other.parts().into_iter().cloned().collect(),
    };
    value.items().into_iter().zip(types.into_iter().cycle()).collect()
}

/// A linked list or a tree as nested nodes. `node` gets the names, the node's value and its links.
pub fn nodes(
    interface: &Interface,
    (value, declared): (&Value, &Type),
    none: &str,
    item: &dyn Fn(&Value, &Type) -> String,
    node: &dyn Fn(&NodeNames, Vec<String>) -> String,
) -> Option<String> {
    let items = typed_items(value, declared);
    match (without_option(declared), &items[..]) {
        (Type::Many(Collection::Linked, _), _) => {
            let link = |rest, (own, declared): &(Value, Type)| {
                node(&interface.nodes.list, vec![item(own, declared), rest])
            };
            Some(items.iter().rev().fold(none.to_owned(), link))
        }
        (Type::Tree(_), [(own, own_type), subtrees @ ..]) => {
            let subtrees = subtrees.iter().filter_map(|(tree, declared)| {
                nodes(interface, (tree, declared), none, item, node)
            });
            Some(node(
                &interface.nodes.tree,
                [item(own, own_type)].into_iter().chain(subtrees).collect(),
            ))
        }
        (Type::Tree(_), []) => Some(none.to_owned()),
        _ => None,
    }
}

/// Every type in the interface, each once and after those inside it.
pub fn all_types(interface: &Interface) -> Vec<&Type> {
    fn add<'a>(declared: &'a Type, all: &mut Vec<&'a Type>) {
        declared.parts().into_iter().for_each(|part| add(part, all));
        if !all.contains(&declared) {
            all.push(declared);
        }
    }
    let mut all = Vec::new();
    interface
        .units
        .iter()
        .flat_map(|unit| &unit.members)
        .flat_map(Member::types)
        .for_each(|declared| add(declared, &mut all));
    all
}

/// The kinds of nodes that the interface has, each with the type of what its first use holds.
pub fn node_types(interface: &Interface) -> Vec<(&NodeNames, &Type)> {
    let all = all_types(interface);
    let linked = all
        .iter()
        .find(|own| matches!(own, Type::Many(Collection::Linked, _)))
        .map(|own| (&interface.nodes.list, own.parts()[0]));
    let tree = all
        .iter()
        .find(|own| matches!(own, Type::Tree(_)))
        .map(|own| (&interface.nodes.tree, own.parts()[0]));
    linked.into_iter().chain(tree).collect()
}

/// The fields of each record in the interface, once for each name.
pub fn record_types(interface: &Interface) -> Vec<&[(String, Type)]> {
    let mut records: Vec<&[(String, Type)]> = Vec::new();
    for declared in all_types(interface) {
        if let Type::Record(fields) = declared
            && records.iter().all(|other| record_name(other) != record_name(fields))
        {
            records.push(fields);
        }
    }
    records
}

/// In quotes, as C and Java write it. Control characters are in octal, which both take.
pub fn octal_literal(text: &str, quote: char) -> String {
    let spell = |letter: char| match letter {
        '\n' | '\t' | '\r' | '\\' => letter.escape_default().to_string(),
        _ if letter == quote => format!("\\{quote}"),
        _ if letter.is_ascii_control() => format!("\\{:03o}", letter as u8),
        _ if crate::text::escape(letter.to_string()).starts_with('\\') => {
            format!("\\u{:04x}", u32::from(letter))
        }
        _ => letter.to_string(),
    };
    format!("{quote}{}{quote}", text.chars().map(spell).collect::<String>())
}
