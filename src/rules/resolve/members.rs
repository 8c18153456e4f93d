//! Looks up what follows a dot.

use super::value::{Library, Value};
use super::{MAX_CHOICES, Resolver, modules};
use crate::rules::library;
use crate::rules::program::{Certainty, ScopeId, ScopeKind, TermId, Usage};
use crate::syntax::Grammar;

/// No library's names are longer.
const MAX_PATH: usize = 16;

impl Resolver<'_> {
    pub(super) fn member(&mut self, term: TermId, of: Value, name: &str) -> Vec<Value> {
        let program = self.program;
        match of {
            // A library's type has its own methods, which come before those of the student's trait.
            Value::OwnObject(class)
                if program.grammar == Grammar::Rust
                    && program.scopes[class].kind == ScopeKind::Extension =>
            {
                self.method(term, None, name)
            }
            Value::Own(class) | Value::OwnObject(class) if program.scopes[class].kind.is_type() => {
                let Some(mut values) = self.class_member(term, class, name) else {
                    return self.method(term, None, name);
                };
                values.extend(self.attached(term, name));
                values
            }
            Value::Own(scope) if program.scopes[scope].kind.is_local() => vec![Value::Unknown],
            Value::Own(_) | Value::Folder(_) | Value::Crate => self.module_member(term, &of, name),
            Value::Library(outer) => self.library_member(term, outer, name),
            Value::Object(type_name) => self.method(term, Some(type_name), name),
            _ => self.method(term, None, name),
        }
    }

    /// Searches a class, its extensions, and then its bases.
    pub(super) fn class_member(
        &mut self,
        term: TermId,
        class: ScopeId,
        name: &str,
    ) -> Option<Vec<Value>> {
        let program = self.program;
        // This spares the search for most names.
        if !self.members.contains_key(name) {
            return None;
        }
        let mut classes = vec![class];
        let mut next = 0;
        while next < MAX_CHOICES
            && let Some(&class) = classes.get(next)
        {
            next += 1;
            let mut parts = vec![class];
            let extensions = self.extensions.get(program.scopes[class].name.as_str());
            parts.extend(extensions.into_iter().flatten().filter(|&&own| own != class));
            let mut found: Option<Vec<Value>> = None;
            for &part in &parts {
                if let Some(values) = self.bound(term, part, name, program.bindings(part, name)) {
                    found.get_or_insert_default().extend(values);
                }
            }
            if found.is_some() {
                return found;
            }
            let bases = parts.iter().flat_map(|&part| &program.scopes[part].bases);
            for &base in program.scopes[class].declared_type.iter().chain(bases) {
                if let [Value::Own(base)] = self.values(base)[..]
                    && !classes.contains(&base)
                {
                    classes.push(base);
                }
            }
        }
        None
    }

    fn module_member(&mut self, term: TermId, module: &Value, name: &str) -> Vec<Value> {
        let program = self.program;
        if let Value::Folder(folder) = module
            && let Some(inner) = modules::in_folder(program, folder, name)
        {
            return vec![inner];
        }
        let (scopes, mut wildcards) = (self.scopes_of(module), Vec::new());
        let mut values = Vec::new();
        for &scope in &scopes {
            // An import that is being looked up does not find itself.
            let mut bindings = program.bindings(scope, name).to_vec();
            bindings.retain(|binding| binding.term != term);
            values.extend(self.bound(term, scope, name, &bindings).unwrap_or_default());
            wildcards.extend(&program.scopes[scope].wildcards);
        }
        if let &[scope] = &scopes[..]
            && program.scopes[scope].kind == ScopeKind::Namespace
        {
            values.extend(self.extension_member(term, &program.scopes[scope].name, name));
            if values.is_empty() && !program.unread.contains(name) {
                let found = self.through_wildcards(term, name, &mut wildcards);
                return found.unwrap_or_else(|| vec![self.in_namespace(scope, name, wildcards)]);
            }
        }
        if values.is_empty() {
            // It may be exported as `exports.name = …`, or come from a wildcard import.
            values = self.through_wildcards(term, name, &mut wildcards).unwrap_or_default();
            values.extend(self.attached(term, name));
        }
        if values.is_empty() { vec![Value::Unknown] } else { values }
    }

    /// A library may share a namespace or a package with the student.
    fn in_namespace(&self, scope: ScopeId, name: &str, wildcards: Vec<TermId>) -> Value {
        let names = self.program.outwards(scope).map(|own| self.program.scopes[own].name.clone());
        let mut path = Vec::from_iter(names.filter(|name| !name.is_empty()));
        path.reverse();
        path.push(name.to_owned());
        let wildcards = if self.program.grammar == Grammar::Cpp { Some(wildcards) } else { None };
        Value::Library(Library { wildcards, ..Library::at(path) })
    }

    /// The scopes whose names a module offers.
    pub(super) fn scopes_of(&self, module: &Value) -> Vec<ScopeId> {
        match module {
            Value::Own(scope) | Value::OwnObject(scope) => vec![*scope],
            Value::Crate => self.program.files.iter().map(|file| file.scope).collect(),
            Value::Folder(folder) => match modules::in_folder(self.program, folder, "__init__") {
                Some(Value::Own(file)) => vec![file],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    fn extension_member(&mut self, term: TermId, type_name: &str, name: &str) -> Vec<Value> {
        let first = self.extensions.get(type_name).and_then(|all| all.first().copied());
        first.and_then(|first| self.class_member(term, first, name)).unwrap_or_default()
    }

    fn library_member(&mut self, term: TermId, mut outer: Library, name: &str) -> Vec<Value> {
        let (grammar, own) = (self.program.grammar, &self.program.terms[term]);
        let is_object =
            own.is_member() && matches!(grammar, Grammar::C | Grammar::Cpp | Grammar::Rust);
        if is_object || outer.path.len() == MAX_PATH {
            return self.method(term, None, name);
        }
        let values = self.extension_member(term, outer.last(), name);
        if !values.is_empty() {
            return values;
        }
        outer.is_method = match grammar {
            Grammar::Java => Certainty::of(own.usage.is_call()),
            _ if own.usage == Usage::Import => Certainty::No,
            _ => library::has_methods(grammar, &outer.path),
        };
        outer.path.push(name.to_owned());
        vec![Value::Library(outer)]
    }

    /// A member of an object that is not known to be the student's: the library's method, or any
    /// of the student's members that it could be.
    fn method(&mut self, term: TermId, type_name: Option<String>, name: &str) -> Vec<Value> {
        let program = self.program;
        let usage = program.terms[term].usage;
        let members = self.members.get(name).map_or(&[][..], Vec::as_slice);
        if members.len() > MAX_CHOICES {
            return vec![Value::Unknown];
        }
        let members = members.to_vec();
        let mut values = self.attached(term, name);
        for (class, binding) in members {
            if type_name.as_ref().is_none_or(|type_name| self.may_stand_for(class, type_name)) {
                values.extend(self.bound(term, class, name, &[binding]).unwrap_or_default());
            }
        }
        // `text.count(…)` is no call of the student's number `self.count`.
        values.retain(|value| !usage.is_call() || !matches!(value, Value::Object(_)));
        let is_quoted = type_name.is_none() && !usage.is_call() && program.quoted.contains(name);
        if is_quoted || program.unread.contains(name) {
            values.push(Value::Unknown);
        }
        let is_field = !usage.is_call() && !program.is_dynamic() && program.terms[term].is_member();
        values.push(if is_field {
            Value::Unknown
        } else {
            Value::Method(type_name, name.to_owned())
        });
        values
    }

    /// Whether what is declared with a library's type may be an instance of this class.
    fn may_stand_for(&mut self, class: ScopeId, type_name: &str) -> bool {
        let (grammar, scope) = (self.program.grammar, &self.program.scopes[class]);
        if self.program.is_dynamic() {
            return false;
        }
        let is_it = |value: &Value| match value {
            // `AbstractList` is a `List`.
            Value::Library(base) => base.last().ends_with(type_name) && !type_name.is_empty(),
            _ => false,
        };
        let extended = scope.declared_type.map(|of| self.values(of));
        let extends_a_library = extended.is_some_and(|values| match values[..] {
            [Value::Own(_)] => false,
            _ => grammar == Grammar::Rust || values.iter().any(is_it),
        });
        extends_a_library
            || type_name == "Object"
            || scope.bases.iter().any(|&base| self.values(base).iter().any(is_it))
    }

    fn attached(&mut self, term: TermId, name: &str) -> Vec<Value> {
        let terms = self.program.attached.get(name).map_or(&[][..], Vec::as_slice);
        if terms.len() > MAX_CHOICES {
            return vec![Value::Unknown];
        }
        let others = terms.iter().filter(|&&own| own != term);
        others.flat_map(|&own| self.values(own)).collect()
    }
}
