//! What a settings file may hold, as its JSON Schema and the editor's completion and hover tell it.

use serde_json::{Map, Value, json};

pub struct Setting {
    pub name: &'static str,
    pub shape: Shape,
    pub meaning: &'static str,
    pub is_required: bool,
}

type Settings = fn() -> Vec<Setting>;

#[derive(Clone)]
pub enum Shape {
    Text,
    Flag,
    Number,
    Choice(Vec<&'static str>),
    Table(Settings),
    /// A table that may hold others like it, with the name that the schema defines it under.
    Nested(&'static str, Settings),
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
        if let Some((name, settings)) = self.shape.nested() {
            schema["definitions"] = json!({name: Shape::Table(settings).json_schema()});
        }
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

    /// The first table inside it that holds others like it.
    fn nested(&self) -> Option<(&'static str, Settings)> {
        match self {
            Shape::Nested(name, settings) => Some((name, *settings)),
            Shape::Table(settings) => settings().iter().find_map(|key| key.shape.nested()),
            Shape::Named(inner) | Shape::Several(inner) => inner.nested(),
            Shape::AnyOf(shapes) => shapes.iter().find_map(Shape::nested),
            _ => None,
        }
    }

    fn json_schema(&self) -> Value {
        match self {
            Shape::Nested(name, _) => json!({"$ref": format!("#/definitions/{name}")}),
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
            (Shape::Nested(_, settings), _) => Shape::Table(*settings).keys_at(path),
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
