//! Finds the places in a program that are about a subject.

use std::collections::HashSet;

use super::calls::Calls;
use super::construct::{Construct, operator_covers};
use super::library;
use super::program::{Certainty, Form, Mark, Program, Role, ScopeKind, Site, TermId, Usage};
use super::resolve::{Library, Meanings, Value};
use super::subject::{Kind, Subject};
use crate::syntax::Grammar;

pub struct Matcher<'a> {
    pub program: &'a Program,
    pub meanings: &'a Meanings,
    pub calls: &'a Calls,
    pub provided: &'a HashSet<String>,
}

impl Matcher<'_> {
    /// Each with the certainty that it is a use.
    pub fn sites(&self, subject: &Subject, except: &[Subject]) -> Vec<Site> {
        let mut sites = Vec::new();
        let mut add = |site: Site, certainty: Certainty| {
            if certainty != Certainty::No {
                sites.push(Site { certainty: site.certainty.min(certainty), ..site });
            }
        };
        for (mark, site) in &self.program.marks {
            add(*site, self.mark_breaks(mark, subject, except));
        }
        if let Some(site) = self.include_of_unknown_names(&subject.kind) {
            // Any function may then use the header.
            for owner in 0..self.program.scopes.len() {
                add(Site { owner, ..site }, Certainty::Maybe);
            }
        }
        let is_prefix = self.prefixes();
        for (id, term) in self.program.terms.iter().enumerate() {
            if term.site.certainty != Certainty::No && term.form.name().is_some() && !is_prefix[id]
            {
                add(term.site, self.term_breaks(id, subject, except));
            }
        }
        if subject.kind == Kind::Construct(Construct::Recursion) {
            self.calls.recursive().into_iter().for_each(|site| add(site, Certainty::Yes));
        }
        self.calls.unfollowed.iter().for_each(|site| add(*site, Certainty::Maybe));
        sites
    }

    /// Whether each term is only the start of a library's name, as `math` is in `math.sqrt`.
    fn prefixes(&self) -> Vec<bool> {
        let mut is_prefix = vec![false; self.program.terms.len()];
        for (term, values) in self.program.terms.iter().zip(&self.meanings.values) {
            if let (Form::Member(of, _) | Form::Path(of, _), [Value::Library(_)]) =
                (&term.form, &values[..])
                && term.site.certainty != Certainty::No
                && !matches!(term.form.name(), Some("apply" | "bind" | "call"))
            {
                is_prefix[*of] = true;
            }
        }
        is_prefix
    }

    /// Where the subject is included, if it is a header whose contents are not known.
    fn include_of_unknown_names(&self, kind: &Kind) -> Option<Site> {
        if library::header_declares(&self.header(kind)?, "").is_some() {
            return None;
        }
        let is_it = |mark| self.mark_is(mark, kind) != Certainty::No;
        self.program.marks.iter().find(|(mark, _)| is_it(mark)).map(|(_, site)| *site)
    }

    fn mark_breaks(&self, mark: &Mark, subject: &Subject, except: &[Subject]) -> Certainty {
        let mut certainty = self.mark_is(mark, &subject.kind);
        for exception in except {
            // A header may be included for the function that is allowed.
            let is_needed = matches!((mark, &exception.kind), (Mark::Header(_), Kind::Name(_)))
                && subject.kind != Kind::Construct(Construct::Import);
            let is_allowed = self.mark_is(mark, &exception.kind).max(Certainty::of(is_needed));
            certainty = certainty.min(is_allowed.negated());
        }
        certainty
    }

    fn mark_is(&self, mark: &Mark, kind: &Kind) -> Certainty {
        match (mark, kind) {
            (Mark::Unreadable, _) => Certainty::Maybe,
            (Mark::Construct(found), Kind::Construct(wanted)) => {
                Certainty::of(wanted.covers(*found))
            }
            (Mark::Operator(found), Kind::Operator(wanted)) => {
                Certainty::of(operator_covers(wanted, found))
            }
            (Mark::Shift(found, operand), Kind::Operator(wanted)) if found == wanted => {
                self.meanings.all(*operand, |value| match value {
                    Value::Object(type_name) if type_name == "int" => Certainty::Yes,
                    Value::Object(type_name) if type_name.ends_with("stream") => Certainty::No,
                    Value::Library(name) if matches!(name.last(), "cin" | "cout" | "cerr") => {
                        Certainty::No
                    }
                    _ => Certainty::Maybe,
                })
            }
            (Mark::Header(_), Kind::Construct(Construct::Import)) => Certainty::Yes,
            (Mark::Header(found), _) => match self.header(kind) {
                Some(wanted) if wanted == library::usual_header(found) => Certainty::Yes,
                Some(_) if found == "bits/stdc++.h" => Certainty::Maybe,
                _ => Certainty::No,
            },
            _ => Certainty::No,
        }
    }

    /// In C++, `algorithm` is the header, but `queue` is only the type.
    fn header(&self, kind: &Kind) -> Option<String> {
        match kind {
            Kind::Header(header) => Some(library::usual_header(header)),
            Kind::Name(parts) if self.program.grammar == Grammar::Cpp => {
                let [word] = &parts[..] else { return None };
                let header = library::usual_header(word);
                let is_header = library::header_declares(&header, "").is_some()
                    || self.program.headers.contains(word);
                if is_header && !library::is_named_after_a_type(word) { Some(header) } else { None }
            }
            _ => None,
        }
    }

    fn term_breaks(&self, term: TermId, subject: &Subject, except: &[Subject]) -> Certainty {
        if subject.kind == Kind::Construct(Construct::Global) {
            return Certainty::of(self.is_global(term));
        }
        self.meanings.all(term, |value| {
            let mut certainty = self.value_is(term, value, &subject.kind);
            for exception in except {
                let leads_there = self.leads_to(term, value, subject, exception);
                let is_allowed = self.value_is(term, value, &exception.kind);
                certainty = certainty.min(is_allowed.max(Certainty::of(leads_there)).negated());
            }
            certainty
        })
    }

    /// JavaScript's top level is often the whole program, so a function must change the variable.
    fn is_global(&self, term: TermId) -> bool {
        let (program, own) = (self.program, &self.program.terms[term]);
        let Some((scope, role)) = self.meanings.variables[term] else { return false };
        role == Role::GlobalVariable
            || (program.grammar == Grammar::JavaScript
                && own.usage == Usage::Store
                && program.scopes[scope].kind == ScopeKind::File
                && program.scopes[own.site.owner].kind == ScopeKind::Function)
    }

    /// Whether this is the way to an exception, as `import math` is to `math.sqrt`.
    fn leads_to(
        &self,
        term: TermId,
        value: &Value,
        subject: &Subject,
        exception: &Subject,
    ) -> bool {
        let (Value::Library(name), Kind::Name(allowed)) = (value, &exception.kind) else {
            return false;
        };
        let is_the_module =
            matches!(&subject.kind, Kind::Name(parts) if name.path.ends_with(parts));
        // An exception may be written without its module.
        let is_short = allowed.len() == 1 && is_the_module;
        is_short
            || (allowed.starts_with(&name.path)
                && (is_the_module || self.program.terms[term].is_import()))
    }

    fn value_is(&self, term: TermId, value: &Value, kind: &Kind) -> Certainty {
        let (grammar, usage) = (self.program.grammar, self.program.terms[term].usage);
        match (value, kind) {
            (Value::Method(..), _) | (_, Kind::Method(_)) if usage == Usage::Store => Certainty::No,
            (Value::Method(_, found), Kind::Method(wanted)) => Certainty::of(found == wanted),
            (Value::Method(type_name, found), Kind::Name(wanted)) => {
                match (&library::plain(grammar, wanted)[..], type_name) {
                    ([.., owner, name], Some(own)) => Certainty::of(owner == own && name == found),
                    ([.., _, name], None) if name == found => Certainty::Maybe,
                    _ => Certainty::No,
                }
            }
            (Value::Library(name), Kind::Method(wanted)) if name.last() == wanted => name.is_method,
            (Value::Library(name), Kind::Construct(Construct::Assert)) => {
                Certainty::of(matches!(name.last(), "assert" | "assert!" | "assert_eq!"))
            }
            (Value::Library(_), Kind::Construct(Construct::Import)) => {
                Certainty::of(usage == Usage::Import && grammar != Grammar::Cpp)
            }
            (Value::Library(name), Kind::Name(wanted)) => {
                self.is_named(name, wanted).max(self.is_declared_by(name, kind))
            }
            (Value::Library(name), Kind::Header(_)) => self.is_declared_by(name, kind),
            _ => Certainty::No,
        }
    }

    fn is_declared_by(&self, name: &Library, kind: &Kind) -> Certainty {
        let Some(header) = self.header(kind) else { return Certainty::No };
        let word = match &name.path[..] {
            [word, ..] if word != "std" && !self.provided.contains(word) => word,
            [std, ranges, word] if std == "std" && ranges == "ranges" => word,
            [std, word, ..] if std == "std" => word,
            _ => return Certainty::No,
        };
        Certainty::of(library::header_declares(&header, word) == Some(true))
    }

    /// A subject may leave out the start of a name, as `Arrays.sort` does, or the end, as a module does.
    fn is_named(&self, name: &Library, wanted: &[String]) -> Certainty {
        let grammar = self.program.grammar;
        let (path, wanted) = (library::plain(grammar, &name.path), library::plain(grammar, wanted));
        // `sum` is not `numpy.sum`.
        if let (Grammar::Python, [word]) = (grammar, &wanted[..])
            && library::is_python_builtin(word)
        {
            return Certainty::of(path.first() == Some(word));
        }
        if position(&path, &wanted).is_some() {
            return Certainty::Yes;
        }
        let (Some(wildcards), Some(first)) = (&name.wildcards, path.first()) else {
            return Certainty::No;
        };
        if self.provided.contains(*first) {
            return Certainty::No;
        }
        let mut modules = Vec::new();
        for value in wildcards.iter().flat_map(|&wildcard| &self.meanings.values[wildcard]) {
            if let Value::Library(module) = value {
                modules.push(library::plain(grammar, &module.path));
            }
        }
        let count = modules.len();
        modules.extend(library::implicit_module(grammar, first).map(<[_]>::to_vec));
        let answers = modules.iter().map(|module| {
            match position(&[&module[..], &path[..]].concat(), &wanted) {
                None => Certainty::No,
                // The author says that the module has this name.
                Some(start) if start + wanted.len() > module.len() => Certainty::Yes,
                Some(_) => library::offers(grammar, module, count, first),
            }
        });
        answers.max().unwrap_or(Certainty::No)
    }
}

/// A Rust macro may be named without its `!`.
fn position(path: &[&str], wanted: &[&str]) -> Option<usize> {
    let is_same = |(own, part): (&&str, &&str)| own == part || own.strip_suffix('!') == Some(part);
    path.windows(wanted.len().max(1)).position(|parts| parts.iter().zip(wanted).all(is_same))
}
