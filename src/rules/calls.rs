//! Which of the student's functions run which: the code that a function takes in, and recursion.

use std::collections::{HashMap, VecDeque};

use super::program::{
    CONSTRUCTOR, Certainty, Form, Program, ScopeId, ScopeKind, Site, TermId, Usage,
};
use super::resolve::{Meanings, Value};
use crate::syntax::Grammar;

/// A student's function of one of these names often hands its work to the library's overload.
const OVERLOADED: [&str; 9] =
    ["abs", "begin", "end", "getline", "max", "min", "size", "swap", "to_string"];

struct Edge {
    to: ScopeId,
    /// Its certainty is that of `to` being part of the work.
    site: Site,
    is_call: Certainty,
}

pub struct Calls {
    /// From each scope.
    edges: Vec<Vec<Edge>>,
    /// Calls of outer variables, which may hold any of the student's lambdas.
    pub unfollowed: Vec<Site>,
}

/// A part of a program.
pub struct Region {
    /// For each scope, whether it is in this part, and for a macro, where it is used.
    scopes: Vec<(Certainty, Option<Site>)>,
}

impl Region {
    pub fn may_hold(&self, scope: ScopeId) -> bool {
        self.scopes[scope].0 != Certainty::No
    }

    /// The site as it is reported, with the certainty that it is a use in this part.
    pub fn place(&self, site: Site) -> Site {
        let (certainty, expansion) = self.scopes[site.owner];
        Site { certainty: site.certainty.min(certainty), ..expansion.unwrap_or(site) }
    }
}

impl Calls {
    pub fn new(program: &Program, meanings: &Meanings) -> Calls {
        let edges = program.scopes.iter().map(|_| Vec::new()).collect();
        let mut calls = Calls { edges, unfollowed: Vec::new() };
        let mut overrides: HashMap<&str, Vec<ScopeId>> = HashMap::new();
        for (id, scope) in program.scopes.iter().enumerate() {
            if matches!(scope.kind, ScopeKind::Function | ScopeKind::Class | ScopeKind::Extension) {
                calls.add(Site { certainty: Certainty::Yes, ..scope.site }, id, Certainty::No);
            }
            if scope.kind == ScopeKind::Function && is_in_subclass(program, id) {
                overrides.entry(&scope.name).or_default().push(id);
            }
        }
        for (id, term) in program.terms.iter().enumerate() {
            if term.form.name().is_some() && !term.is_import() && !term.is_store() {
                calls.add_term(program, meanings, &overrides, id);
            }
        }
        calls
    }

    fn add(&mut self, site: Site, to: ScopeId, is_call: Certainty) {
        if site.certainty != Certainty::No {
            self.edges[site.owner].push(Edge { to, site, is_call: is_call.min(site.certainty) });
        }
    }

    fn add_term(
        &mut self,
        program: &Program,
        meanings: &Meanings,
        overrides: &HashMap<&str, Vec<ScopeId>>,
        id: TermId,
    ) {
        let (term, values) = (&program.terms[id], &meanings.values[id]);
        let name = term.form.name().unwrap_or("");
        let doubtful = Site { certainty: term.site.certainty.min(Certainty::Maybe), ..term.site };
        let site = if values.len() == 1 { term.site } else { doubtful };
        // A function that is only passed on may or may not be called.
        let is_sure = term.usage.is_call()
            && !may_call_an_overload(program, meanings, id)
            && !term.site.may_run_later;
        let is_call = if is_sure { Certainty::Yes } else { Certainty::Maybe };
        for value in values {
            match *value {
                Value::Own(scope) => match program.scopes[scope].kind {
                    ScopeKind::Function => {
                        self.add(site, scope, is_call);
                        if is_virtual(program, id, scope) {
                            for &other in overrides.get(name).into_iter().flatten().take(64) {
                                self.add(doubtful, other, Certainty::Maybe);
                            }
                        }
                    }
                    ScopeKind::Macro => self.add(site, scope, Certainty::Yes),
                    ScopeKind::Class => self.add_class(program, meanings, id, site, scope),
                    // What a JavaScript file exports by default is not followed.
                    ScopeKind::File if term.usage.is_call() => self.unfollowed.push(doubtful),
                    _ => {}
                },
                Value::Unknown if term.usage.is_call() => {
                    let home = meanings.variables[id].map(|(scope, _)| program.scopes[scope].kind);
                    if matches!(home, Some(ScopeKind::File | ScopeKind::Namespace)) {
                        self.unfollowed.push(doubtful);
                    }
                }
                _ => {}
            }
        }
    }

    /// Constructors and operators run with no mention of their names.
    fn add_class(
        &mut self,
        program: &Program,
        meanings: &Meanings,
        term: TermId,
        site: Site,
        class: ScopeId,
    ) {
        let usage = program.terms[term].usage;
        let doubtful = Site { certainty: site.certainty.min(Certainty::Maybe), ..site };
        for (name, bindings) in &program.scopes[class].bindings {
            if name != CONSTRUCTOR && !name.starts_with("__") && !name.starts_with("operator") {
                continue;
            }
            let mut functions = Vec::new();
            for value in bindings.iter().flat_map(|binding| &meanings.values[binding.term]) {
                if let Value::Own(function) = *value
                    && (name != CONSTRUCTOR || usage.fits(&program.scopes[function].arity))
                {
                    functions.push(function);
                }
            }
            let is_call = name == CONSTRUCTOR && usage.is_call();
            let site = if is_call && functions.len() == 1 { site } else { doubtful };
            functions.into_iter().for_each(|own| self.add(site, own, Certainty::of(is_call)));
        }
    }

    /// All but the macros that nothing uses.
    pub fn everything(&self, program: &Program) -> Region {
        let is_code = |&scope: &ScopeId| program.scopes[scope].kind != ScopeKind::Macro;
        self.run_by(program, &Vec::from_iter((0..program.scopes.len()).filter(is_code)))
    }

    pub fn run_by(&self, program: &Program, roots: &[ScopeId]) -> Region {
        let mut scopes = vec![(Certainty::No, None); self.edges.len()];
        roots.iter().for_each(|&root| scopes[root].0 = Certainty::Yes);
        let mut waiting = VecDeque::from_iter(roots.iter().copied());
        while let Some(scope) = waiting.pop_front() {
            let (outer, expansion) = scopes[scope];
            for edge in &self.edges[scope] {
                let certainty = outer.min(edge.site.certainty);
                if certainty > scopes[edge.to].0 {
                    let is_macro = program.scopes[edge.to].kind == ScopeKind::Macro;
                    let expansion = if is_macro { expansion.or(Some(edge.site)) } else { None };
                    scopes[edge.to] = (certainty, expansion);
                    waiting.push_back(edge.to);
                }
            }
        }
        Region { scopes }
    }

    /// The calls that lead back to the function that they are in.
    pub fn recursive(&self) -> Vec<Site> {
        let mut sites = Vec::new();
        for certainty in [Certainty::Yes, Certainty::Maybe] {
            let groups = self.groups(certainty);
            for (from, edges) in self.edges.iter().enumerate() {
                let is_back =
                    |own: &&Edge| own.is_call >= certainty && groups[own.to] == groups[from];
                sites
                    .extend(edges.iter().filter(is_back).map(|own| Site { certainty, ..own.site }));
            }
        }
        sites
    }

    /// Gives one number to the functions that reach each other, by Kosaraju's two searches.
    fn groups(&self, least: Certainty) -> Vec<ScopeId> {
        let count = self.edges.len();
        let (mut callers, mut finished) = (vec![Vec::new(); count], Vec::new());
        let mut is_seen = vec![false; count];
        let mut waiting = Vec::from_iter((0..count).map(|scope| (scope, false)));
        while let Some((scope, is_done)) = waiting.pop() {
            if is_done {
                finished.push(scope);
            } else if !std::mem::replace(&mut is_seen[scope], true) {
                waiting.push((scope, true));
                for edge in self.edges[scope].iter().filter(|edge| edge.is_call >= least) {
                    callers[edge.to].push(scope);
                    waiting.push((edge.to, false));
                }
            }
        }
        let mut groups = vec![None; count];
        let mut waiting = Vec::from_iter(finished.into_iter().map(|scope| (scope, scope)));
        while let Some((scope, group)) = waiting.pop() {
            if groups[scope].is_none() {
                groups[scope] = Some(group);
                waiting.extend(callers[scope].iter().map(|&caller| (caller, group)));
            }
        }
        groups.into_iter().flatten().collect()
    }
}

/// Whether a library may have a function of the same name that fits the arguments better.
fn may_call_an_overload(program: &Program, meanings: &Meanings, id: TermId) -> bool {
    let term = &program.terms[id];
    match (program.grammar, &term.form) {
        (Grammar::Cpp, Form::Name(name)) => OVERLOADED.contains(&name.as_str()),
        (Grammar::Java, _) if term.usage != Usage::Call(Some(0)) => {
            let class = program.nearest(term.site.scope, &[ScopeKind::Class]);
            let base = class.and_then(|class| program.scopes[class].superclass);
            term.form.name() == Some("equals")
                || base.is_some_and(|base| !matches!(meanings.values[base][..], [Value::Own(_)]))
        }
        _ => false,
    }
}

fn is_in_subclass(program: &Program, function: ScopeId) -> bool {
    program.scopes[function].parent.is_some_and(|class| !program.scopes[class].bases.is_empty())
}

/// Whether a subclass's method may run in place of the `method` that `term` names.
fn is_virtual(program: &Program, term: TermId, method: ScopeId) -> bool {
    let class = program.scopes[method].parent;
    let is_exact = match program.terms[term].form {
        Form::Member(of, _) => matches!(program.terms[of].form, Form::Super),
        Form::Name(_) => program.is_dynamic(),
        _ => true,
    };
    !is_exact && class.is_some_and(|class| program.scopes[class].kind.is_type())
}
