//! Says what each term of a program may mean.

mod members;
mod modules;
mod names;
mod value;

use std::collections::{HashMap, HashSet};

use super::library;
use super::program::{Binding, Form, Program, ScopeId, ScopeKind, TermId};
use crate::syntax::Grammar;
pub use value::{Library, Meanings, Value};

/// A term that rests on a longer chain of others is unknown. This keeps the stack small.
const MAX_DEPTH: usize = 60;
/// So is one that has more meanings or definitions than this.
const MAX_CHOICES: usize = 200;

struct Resolver<'a> {
    program: &'a Program,
    meanings: Meanings,
    is_visited: Vec<bool>,
    depth: usize,
    /// Every name that any scope binds.
    declared: HashSet<&'a str>,
    /// By the name of their type.
    extensions: HashMap<&'a str, Vec<ScopeId>>,
    /// The members of all classes, by name.
    members: HashMap<&'a str, Vec<(ScopeId, Binding)>>,
}

pub fn resolve(program: &Program) -> Meanings {
    let count = program.terms.len();
    let declared = program.scopes.iter().flat_map(|scope| scope.bindings.keys());
    let mut resolver = Resolver {
        program,
        meanings: Meanings { values: vec![Vec::new(); count], variables: vec![None; count] },
        is_visited: vec![false; count],
        depth: 0,
        declared: declared.map(String::as_str).collect(),
        extensions: HashMap::new(),
        members: HashMap::new(),
    };
    for (id, scope) in program.scopes.iter().enumerate().filter(|(_, own)| own.kind.is_type()) {
        if scope.kind == ScopeKind::Extension {
            resolver.extensions.entry(&scope.name).or_default().push(id);
        }
        for (name, bindings) in &scope.bindings {
            resolver.members.entry(name).or_default().extend(bindings.iter().map(|own| (id, *own)));
        }
    }
    // In the order of the source, and from the inside out, most of what a term needs is known.
    let mut order = Vec::from_iter((0..count).rev());
    order.sort_by_key(|&term| (program.terms[term].site.file, program.terms[term].site.offset));
    for term in order {
        resolver.values(term);
    }
    resolver.meanings
}

impl Resolver<'_> {
    fn values(&mut self, term: TermId) -> Vec<Value> {
        if !self.is_visited[term] {
            if self.depth == MAX_DEPTH {
                return vec![Value::Unknown];
            }
            // This is what a term that depends on itself finds.
            self.meanings.values[term] = vec![Value::Unknown];
            self.is_visited[term] = true;
            self.depth += 1;
            self.meanings.values[term] = distinct(self.evaluate(term));
            self.depth -= 1;
        }
        self.meanings.values[term].clone()
    }

    fn evaluate(&mut self, term: TermId) -> Vec<Value> {
        let program = self.program;
        match &program.terms[term].form {
            Form::Opaque => vec![Value::Unknown],
            Form::Null => Vec::new(),
            Form::Literal(type_name) => vec![Value::Object((*type_name).to_owned())],
            Form::Name(name) => self.name(term, name),
            Form::Member(of, name) | Form::Path(of, name) => {
                let name = program.renames.get(name).unwrap_or(name);
                self.each(*of, |resolver, value| resolver.member(term, value, name))
            }
            Form::Module(name) => vec![modules::find(program, program.terms[term].site.file, name)],
            Form::Definition(scope) => vec![Value::Own(*scope)],
            Form::Same(inner) => self.values(*inner),
            Form::Result(function) => self.each(*function, Self::result),
            Form::Instance(class) => self.instances(*class),
            // A library's `->` leads to what it holds, which may be the student's.
            Form::Pointee(pointer) => self.each(*pointer, |_, value| match value {
                Value::OwnObject(_) => vec![value],
                _ => vec![Value::Unknown],
            }),
            Form::This => match self.class_around(term) {
                Some(class) => vec![self.object_of(class)],
                None => vec![Value::Unknown],
            },
            Form::Super => self.inherited(term),
            Form::Crate => vec![Value::Crate],
        }
    }

    /// All that `step` makes of the values of `term`.
    fn each(&mut self, term: TermId, step: impl Fn(&mut Self, Value) -> Vec<Value>) -> Vec<Value> {
        let mut values = self.values(term);
        if values.is_empty() {
            values.push(Value::Unknown);
        }
        values.into_iter().flat_map(|value| step(self, value)).collect()
    }

    fn result(&mut self, function: Value) -> Vec<Value> {
        let grammar = self.program.grammar;
        let value = match function {
            Value::Own(scope) if self.program.scopes[scope].kind.is_type() => self.object_of(scope),
            Value::Own(scope) => match self.program.scopes[scope].declared_type {
                Some(returned) => return self.instances(returned),
                None => Value::Unknown,
            },
            Value::Library(name) => match library::type_made_by(grammar, &name.path) {
                Some(type_name) => Value::Object(type_name.to_owned()),
                None => Value::Unknown,
            },
            _ => Value::Unknown,
        };
        vec![value]
    }

    fn instances(&mut self, class: TermId) -> Vec<Value> {
        self.each(class, |resolver, value| match value {
            Value::Own(class) if resolver.program.scopes[class].kind.is_type() => {
                vec![Value::OwnObject(class)]
            }
            Value::OwnObject(_) | Value::Object(_) => vec![value],
            // An annotation such as `Optional` or `Any` says nothing.
            Value::Library(_) if resolver.program.grammar == Grammar::Python => {
                resolver.result(value)
            }
            Value::Library(name) => vec![Value::Object(name.last().to_owned())],
            _ => vec![Value::Unknown],
        })
    }

    fn class_around(&self, term: TermId) -> Option<ScopeId> {
        let scope = self.program.terms[term].site.scope;
        self.program.nearest(scope, &[ScopeKind::Class, ScopeKind::Extension])
    }

    /// An extension of the student's class stands for that class.
    fn object_of(&mut self, class: ScopeId) -> Value {
        let extended = self.program.scopes[class].declared_type.map(|of| self.values(of));
        match extended.as_deref() {
            Some(&[Value::Own(extended)]) => Value::OwnObject(extended),
            _ => Value::OwnObject(class),
        }
    }

    fn inherited(&mut self, term: TermId) -> Vec<Value> {
        let base = self.class_around(term).and_then(|own| self.program.scopes[own].bases.first());
        let Some(&base) = base else { return vec![Value::Object(String::new())] };
        self.each(base, |_, value| match value {
            Value::Own(class) => vec![Value::OwnObject(class)],
            Value::Library(name) => vec![Value::Object(name.last().to_owned())],
            _ => vec![Value::Unknown],
        })
    }
}

fn distinct(values: Vec<Value>) -> Vec<Value> {
    let mut distinct = Vec::new();
    for value in values {
        if distinct.len() == MAX_CHOICES {
            return vec![Value::Unknown];
        }
        if !distinct.contains(&value) {
            distinct.push(value);
        }
    }
    distinct
}
