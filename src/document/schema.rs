//! What a settings file may hold, as its JSON Schema and the editor's completion and hover tell it.

use serde_json::{Map, Value, json};

pub struct Setting {
    pub name: &'static str,
    pub shape: Shape,
    pub meaning: &'static str,
    pub is_required: bool,
}

#[derive(Clone)]
pub enum Shape {
    Text,
    Flag,
    Number,
    Choice(Vec<&'static str>),
    Table(fn() -> Vec<Setting>),
    /// A table whose keys the author chooses.
    Named(Box<Shape>),
    /// A list, or a lone item.
    Several(Box<Shape>),
    AnyOf(Vec<Shape>),
}

impl Setting {
    pub fn json_schema(&self) -> Value {
        let mut schema =
            json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": self.name});
        schema.as_object_mut().expect("an object").extend(self.described());
        schema
    }

    fn described(&self) -> Map<String, Value> {
        let mut schema = Map::from_iter([("description".to_owned(), self.meaning.into())]);
        schema.extend(self.shape.json_schema().as_object().cloned().unwrap_or_default());
        schema
    }
}

impl Shape {
    pub fn texts() -> Shape {
        Shape::Text.several()
    }

    pub fn formula() -> Shape {
        Shape::Number.or(Shape::Text)
    }

    pub fn choice<T>(options: &[(&'static str, T)]) -> Shape {
        Shape::Choice(options.iter().map(|(name, _)| *name).collect())
    }

    pub fn several(self) -> Shape {
        Shape::Several(Box::new(self))
    }

    pub fn named(self) -> Shape {
        Shape::Named(Box::new(self))
    }

    pub fn or(self, other: Shape) -> Shape {
        match self {
            Shape::AnyOf(shapes) => Shape::AnyOf([shapes, vec![other]].concat()),
            _ => Shape::AnyOf(vec![self, other]),
        }
    }

    fn json_schema(&self) -> Value {
        match self {
            Shape::Text => json!({"type": "string"}),
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Number => json!({"type": "number"}),
            Shape::Choice(words) => json!({"enum": words}),
            Shape::Named(each) => {
                json!({"type": "object", "additionalProperties": each.json_schema()})
            }
            Shape::Several(item) => {
                json!({"anyOf": [{"type": "array", "items": item.json_schema()}, item.json_schema()]})
            }
            Shape::AnyOf(shapes) => {
                json!({"anyOf": Vec::from_iter(shapes.iter().map(Shape::json_schema))})
            }
            Shape::Table(settings) => {
                let keys = settings();
                let properties =
                    keys.iter().map(|key| (key.name.to_owned(), key.described().into()));
                let required = keys.iter().filter(|key| key.is_required).map(|key| key.name);
                json!({
                    "type": "object",
                    "properties": Map::from_iter(properties),
                    "required": Vec::from_iter(required),
                    "additionalProperties": false,
                })
            }
        }
    }

    /// The keys of the table that lies under `path`.
    pub fn keys_at(&self, path: &[impl AsRef<str>]) -> Vec<Setting> {
        match (self, path) {
            (Shape::Table(settings), []) => settings(),
            (Shape::Table(settings), [first, rest @ ..]) => {
                let key = settings().into_iter().find(|key| key.name == first.as_ref());
                key.map_or(Vec::new(), |key| key.shape.keys_at(rest))
            }
            (Shape::Named(each), [_, rest @ ..]) => each.keys_at(rest),
            (Shape::Several(item), _) => item.keys_at(path),
            (Shape::AnyOf(shapes), _) => {
                shapes.iter().flat_map(|shape| shape.keys_at(path)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The values that it can have, as TOML, where they can be listed.
    pub fn choices(&self) -> Vec<String> {
        match self {
            Shape::Flag => vec!["true".to_owned(), "false".to_owned()],
            Shape::Choice(words) => words.iter().map(|word| format!("\"{word}\"")).collect(),
            Shape::AnyOf(shapes) => shapes.iter().flat_map(Shape::choices).collect(),
            _ => Vec::new(),
        }
    }
}
