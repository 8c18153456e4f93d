//! Reads a value as the type that was declared, since languages tell different things apart.

use super::{Collection, Float, Type, Value};

/// What a language cannot tell apart.
#[derive(Clone, Copy, Default)]
pub struct Leniency {
    /// A list stands for a tuple, a tuple for a list, and a list of characters for a string.
    pub sequences: bool,
    /// A number stands for a truth value or a character.
    pub numbers: bool,
    /// The keys of a map may have been turned into strings.
    pub keys: bool,
    /// It was typed by a person, with a list for a set or a linked list, and tuples for a tree.
    pub notation: bool,
}

impl Type {
    /// In one form for each value, with sets and maps in order. `None` if it is not of this type.
    pub fn conform(&self, value: &Value, leniency: Leniency) -> Option<Value> {
        let each = |item: &Type, items: &[Value]| -> Option<Vec<Value>> {
            items.iter().map(|value| item.conform(value, leniency)).collect()
        };
        let is_like = |wanted: Collection, found: Collection| {
            let is_sequence = |kind| matches!(kind, Collection::List | Collection::Tuple);
            wanted == found
                || (leniency.sequences && is_sequence(wanted) && is_sequence(found))
                || (leniency.notation && found == Collection::List)
        };
        Some(match (self, value) {
            (Type::Int(_), Value::Int(_) | Value::Big(_))
            | (Type::Bool, Value::Bool(_))
            | (Type::Char, Value::Char(_))
            | (Type::Text, Value::Text(_))
            | (Type::Option(_) | Type::Tree(_), Value::None) => value.clone(),
            // Adding zero makes a negative zero positive.
            (Type::Float, Value::Float(Float(number))) => Value::Float(Float(number + 0.0)),
            (Type::Float, Value::Int(number)) => Value::Float(Float(*number as f64)),
            (Type::Bool, Value::Int(number)) if leniency.numbers => Value::Bool(*number != 0),
            (Type::Char, Value::Int(code)) if leniency.numbers => {
                Value::Char(char::from_u32(u32::try_from(*code).ok()?)?)
            }
            (Type::Char, Value::Text(text)) => Value::Char(text.parse().ok()?),
            (Type::Text, Value::Many(Collection::List, letters)) if leniency.sequences => {
                let letter = |item: &Value| {
                    if let Value::Char(letter) = item { Some(*letter) } else { None }
                };
                Value::Text(letters.iter().map(letter).collect::<Option<_>>()?)
            }
            (Type::Option(inner), _) => inner.conform(value, leniency)?,
            (Type::Many(Collection::Linked, _), Value::None) => {
                Value::Many(Collection::Linked, Vec::new())
            }
            (Type::Many(Collection::Set, _), Value::Map(entries))
                if leniency.notation && entries.is_empty() =>
            {
                Value::Many(Collection::Set, Vec::new())
            }
            (Type::Many(wanted, item), Value::Many(found, items)) if is_like(*wanted, *found) => {
                let mut items = each(item, items)?;
                if *wanted == Collection::Set {
                    items.sort();
                }
                Value::Many(*wanted, items)
            }
            (Type::Grid(row), Value::Many(found, rows)) if is_like(Collection::List, *found) => {
                Value::list(each(row, rows)?)
            }
            (Type::Tuple(_), Value::Many(found, items)) if is_like(Collection::Tuple, *found) => {
                self.conform_fields(&Vec::from_iter(items), leniency)?
            }
            (Type::Record(_), Value::Many(Collection::Tuple, items)) if leniency.sequences => {
                self.conform_fields(&Vec::from_iter(items), leniency)?
            }
            (Type::Record(fields), Value::Map(entries)) if entries.len() == fields.len() => {
                let named = |(name, _): &(String, Type)| {
                    Some(&entries.iter().find(|(key, _)| *key == Value::text(name))?.1)
                };
                self.conform_fields(
                    &fields.iter().map(named).collect::<Option<Vec<_>>>()?,
                    leniency,
                )?
            }
            (Type::Map(key_type, value_type), Value::Map(entries)) => {
                let entry = |(key, value): &(Value, Value)| {
                    Some((
                        key_type.conform_key(key, leniency)?,
                        value_type.conform(value, leniency)?,
                    ))
                };
                let mut entries = entries.iter().map(entry).collect::<Option<Vec<_>>>()?;
                entries.sort();
                Value::Map(entries)
            }
            (Type::Tree(item), Value::Node(node)) => {
                self.conform_node(item, &node[..], leniency)?
            }
            (Type::Tree(item), Value::Many(Collection::Tuple, node)) if leniency.notation => {
                self.conform_node(item, node, leniency)?
            }
            _ => return None,
        })
    }

    fn conform_fields(&self, items: &[&Value], leniency: Leniency) -> Option<Value> {
        let types = self.parts();
        if types.len() != items.len() {
            return None;
        }
        let fields =
            types.into_iter().zip(items).map(|(field, item)| field.conform(item, leniency));
        fields.collect::<Option<_>>().map(Value::tuple)
    }

    fn conform_key(&self, key: &Value, leniency: Leniency) -> Option<Value> {
        match (self, key) {
            (Type::Int(_), Value::Text(digits)) if leniency.keys => {
                digits.parse().ok().map(Value::Int)
            }
            (Type::Bool, Value::Text(word)) if leniency.keys => word.parse().ok().map(Value::Bool),
            _ => self.conform(key, leniency),
        }
    }

    fn conform_node(&self, item: &Type, node: &[Value], leniency: Leniency) -> Option<Value> {
        let [value, left, right] = node else { return None };
        let node = [
            item.conform(value, leniency)?,
            self.conform(left, leniency)?,
            self.conform(right, leniency)?,
        ];
        Some(Value::Node(Box::new(node)))
    }
}
