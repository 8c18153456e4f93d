//! Looks up a plain name, by each language's rules of scope.

use super::value::{Library, Value};
use super::{MAX_CHOICES, Resolver};
use crate::rules::program::{Binding, Certainty, Role, ScopeId, ScopeKind, TermId, Usage};
use crate::syntax::Grammar;

impl Resolver<'_> {
    pub(super) fn name(&mut self, term: TermId, name: &str) -> Vec<Value> {
        let program = self.program;
        let (site, usage) = (program.terms[term].site, program.terms[term].usage);
        // Whether the name is in a function inside the scope that is being searched.
        let mut is_deferred = false;
        let mut wildcards = Vec::new();
        for scope in program.outwards(site.scope) {
            let kind = program.scopes[scope].kind;
            let values =
                if kind.is_type() && matches!(program.grammar, Grammar::Cpp | Grammar::Java) {
                    self.class_member(term, scope, name)
                } else {
                    let bindings = self.visible(term, scope, name, is_deferred);
                    self.bound(term, scope, name, &bindings)
                };
            if let Some(values) = values {
                return values;
            }
            is_deferred |= matches!(kind, ScopeKind::Function | ScopeKind::Lambda);
            wildcards.extend(program.scopes[scope].wildcards.iter().take(MAX_CHOICES));
        }
        if let Some(values) = self.through_wildcards(term, name, &mut wildcards) {
            return values;
        }
        let is_method = Certainty::of(program.grammar == Grammar::Java && usage.is_call());
        let path = vec![name.to_owned()];
        let library = Value::Library(Library { path, wildcards: Some(wildcards), is_method });
        if self.may_be_own(term, name) { vec![library, Value::Unknown] } else { vec![library] }
    }

    /// The bindings in `scope` that hold where `term` is.
    fn visible(&self, term: TermId, scope: ScopeId, name: &str, is_deferred: bool) -> Vec<Binding> {
        let program = self.program;
        let (site, usage) = (program.terms[term].site, program.terms[term].usage);
        let (kind, all) = (program.scopes[scope].kind, program.bindings(scope, name));
        let earlier = all.iter().copied().filter(|binding| binding.from <= site.offset);
        let limit = MAX_CHOICES + 1;
        match program.grammar {
            Grammar::Python if kind.is_type() && is_deferred => Vec::new(),
            Grammar::JavaScript | Grammar::Rust if kind.is_type() => Vec::new(),
            // Outside a function, `sum = sum(items)` calls the built-in one.
            Grammar::Python if !kind.is_local() && !is_deferred => {
                let may_come_round = site.is_in_loop && !usage.is_call();
                let holds = |binding: &Binding| may_come_round || binding.from <= site.offset;
                all.iter().copied().filter(holds).take(limit).collect()
            }
            Grammar::Rust if kind.is_local() => earlier.rev().take(1).collect(),
            Grammar::C | Grammar::Cpp | Grammar::Java if kind.is_local() => {
                earlier.take(limit).collect()
            }
            _ => all.iter().copied().take(limit).collect(),
        }
    }

    /// What those of `bindings` that suit `term` stand for. `None` if none does.
    pub(super) fn bound(
        &mut self,
        term: TermId,
        scope: ScopeId,
        name: &str,
        bindings: &[Binding],
    ) -> Option<Vec<Value>> {
        if bindings.len() > MAX_CHOICES {
            return Some(vec![Value::Unknown]);
        }
        let program = self.program;
        let is_in_this_file =
            |own: &Binding| program.terms[own.term].site.file == program.terms[term].site.file;
        // Two files of C may each have a `static` function of one name.
        let is_private = program.grammar == Grammar::C && bindings.iter().any(is_in_this_file);
        let mut found: Option<Vec<Value>> = None;
        for binding in bindings.iter().filter(|own| !is_private || is_in_this_file(own)) {
            if !self.suits(term, scope, binding.role) {
                continue;
            }
            let mut values = self.values(binding.term);
            if binding.role == Role::Function {
                values.retain(|value| self.takes_the_arguments(term, name, value));
                if values.is_empty() {
                    continue;
                }
            }
            if matches!(binding.role, Role::Variable | Role::GlobalVariable) {
                self.meanings.variables[term] = Some((scope, binding.role));
            }
            found.get_or_insert_default().extend(values);
        }
        found
    }

    /// In Java and Rust, a field and a method may share a name.
    fn suits(&self, term: TermId, scope: ScopeId, role: Role) -> bool {
        let program = self.program;
        let usage = program.terms[term].usage;
        match (program.grammar, role) {
            (_, Role::Other) => true,
            (Grammar::Java, _) => {
                usage != Usage::Type
                    && (usage == Usage::Import || usage.is_call() == (role == Role::Function))
            }
            (Grammar::Rust, _) if usage == Usage::Type => false,
            (Grammar::Rust, Role::Variable) if program.scopes[scope].kind.is_type() => {
                !usage.is_call()
            }
            (Grammar::Rust, Role::Function) if program.scopes[scope].kind.is_type() => {
                usage.is_call() || !program.terms[term].is_member()
            }
            _ => true,
        }
    }

    fn takes_the_arguments(&self, term: TermId, name: &str, function: &Value) -> bool {
        let Value::Own(function) = function else { return true };
        let arity = &self.program.scopes[*function].arity;
        let has_defaults = self.program.prototypes.get(name) == Some(&true);
        let least = if has_defaults { 0 } else { *arity.start() };
        self.program.terms[term].usage.fits(&(least..=*arity.end()))
    }

    /// Searches the student's own modules among `wildcards`, and adds the wildcards that they have.
    pub(super) fn through_wildcards(
        &mut self,
        term: TermId,
        name: &str,
        wildcards: &mut Vec<TermId>,
    ) -> Option<Vec<Value>> {
        let program = self.program;
        let mut next = 0;
        while next < MAX_CHOICES
            && let Some(&wildcard) = wildcards.get(next)
        {
            next += 1;
            for value in self.values(wildcard) {
                for scope in self.scopes_of(&value) {
                    let found = self.bound(term, scope, name, program.bindings(scope, name));
                    if found.is_some() {
                        return found;
                    }
                    for inner in program.scopes[scope].wildcards.iter().take(MAX_CHOICES) {
                        if !wildcards.contains(inner) {
                            wildcards.push(*inner);
                        }
                    }
                }
            }
        }
        None
    }

    /// Whether a name that was not found may yet be the student's, or a member of its class.
    fn may_be_own(&mut self, term: TermId, name: &str) -> bool {
        let program = self.program;
        let (site, usage) = (program.terms[term].site, program.terms[term].usage);
        if program.unread.contains(name) {
            return true;
        }
        // A macro's names are those of the place where it is used.
        if program.scopes[site.owner].kind == ScopeKind::Macro {
            return !usage.is_call() && self.declared.contains(name);
        }
        let Some(class) = self.class_around(term) else { return false };
        let scope = &program.scopes[class];
        let mut others = scope.bases.iter().chain(&scope.declared_type);
        program.grammar == Grammar::Cpp
            && matches!(usage, Usage::Read | Usage::Call(Some(0)))
            && !matches!(name, "cin" | "cout" | "cerr" | "endl" | "rand")
            && others.any(|&other| !matches!(self.values(other)[..], [Value::Own(_)]))
    }
}
