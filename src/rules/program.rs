//! A student's files as scopes, terms and marks, which are the same in every language.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::construct::Construct;
use crate::syntax::Grammar;

pub type ScopeId = usize;
pub type TermId = usize;

/// The scope around all files.
pub const GLOBAL: ScopeId = 0;

/// What a class's constructors are bound as.
pub const CONSTRUCTOR: &str = "constructor";

/// In this order, so that `min` is "and" and `max` is "or".
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub enum Certainty {
    No,
    Maybe,
    #[default]
    Yes,
}

impl Certainty {
    pub fn of(holds: bool) -> Certainty {
        if holds { Certainty::Yes } else { Certainty::No }
    }

    pub fn negated(self) -> Certainty {
        match self {
            Certainty::No => Certainty::Yes,
            Certainty::Maybe => Certainty::Maybe,
            Certainty::Yes => Certainty::No,
        }
    }
}

pub struct Program {
    pub grammar: Grammar,
    pub files: Vec<File>,
    pub scopes: Vec<Scope>,
    pub terms: Vec<Term>,
    pub marks: Vec<(Mark, Site)>,
    /// What is assigned to a member of some object, as in `node.next = other`.
    pub attached: HashMap<String, Vec<TermId>>,
    pub headers: HashSet<String>,
    /// The macros that stand for one word.
    pub renames: HashMap<String, String>,
    /// The functions that are declared with no body, and whether any has default arguments.
    pub prototypes: HashMap<String, bool>,
    /// The words of Python's strings, from which `namedtuple` and others make attributes.
    pub quoted: HashSet<String>,
    /// The names in text that did not parse, which may define them.
    pub unread: HashSet<String>,
    pub has_mistakes: bool,
}

pub struct File {
    pub name: String,
    pub scope: ScopeId,
}

#[derive(Clone, Copy, Default)]
pub struct Site {
    pub file: usize,
    pub line: usize,
    pub offset: usize,
    /// Where names are looked up.
    pub scope: ScopeId,
    /// The innermost function, class, macro or file that this belongs to.
    pub owner: ScopeId,
    /// Whether it counts: an annotation does not, and what follows `#ifdef` may not.
    pub certainty: Certainty,
    pub is_in_loop: bool,
    /// A `break` here leaves a `switch`.
    pub is_in_switch: bool,
    /// In a lambda that may run after its owner has returned, as an event's handler does.
    pub may_run_later: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Namespace,
    File,
    Class,
    /// Members that are written apart from their type: Rust's `impl`, or `Stack::push` in C++.
    Extension,
    Function,
    /// A function with no name, whose code belongs to the function around it.
    Lambda,
    Macro,
    Block,
}

pub struct Scope {
    pub kind: ScopeKind,
    /// Of a class, an extension's type or a namespace.
    pub name: String,
    pub parent: Option<ScopeId>,
    pub site: Site,
    pub depth: usize,
    pub bindings: HashMap<String, Vec<Binding>>,
    /// What wildcard imports open.
    pub wildcards: Vec<TermId>,
    pub bases: Vec<TermId>,
    /// The base after Java's `extends`.
    pub superclass: Option<TermId>,
    /// The type that an extension is of, or that a function returns.
    pub declared_type: Option<TermId>,
    /// How many arguments a function takes, in the languages that overload.
    pub arity: RangeInclusive<usize>,
    pub is_abstract: bool,
    /// The names after `global` and `nonlocal`, each with the scope where the search for it starts.
    pub outer_names: HashMap<String, ScopeId>,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub term: TermId,
    pub role: Role,
    /// The offset from which it holds, where order matters.
    pub from: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Variable,
    GlobalVariable,
    Function,
    /// A type, a module, a macro or an import.
    Other,
}

/// An expression or a type, as far as it matters to what a name means.
pub struct Term {
    pub form: Form,
    pub usage: Usage,
    pub site: Site,
}

#[derive(Clone)]
pub enum Form {
    Opaque,
    /// `None` or `null`, which says nothing of what else a variable holds.
    Null,
    /// A value of the built-in type with this name.
    Literal(&'static str),
    Name(String),
    /// `a.b`
    Member(TermId, String),
    /// `a::b`
    Path(TermId, String),
    /// What an import starts from: a name, or a path that starts with `.`.
    Module(String),
    Definition(ScopeId),
    Same(TermId),
    Result(TermId),
    Instance(TermId),
    /// What `->` reaches.
    Pointee(TermId),
    This,
    Super,
    /// Rust's `crate`.
    Crate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Read,
    Type,
    /// With the number of arguments, if that is known.
    Call(Option<usize>),
    Store,
    Import,
}

pub enum Mark {
    Construct(Construct),
    Operator(String),
    /// `<<` or `>>` in C++, with its first operand, which may be a stream.
    Shift(String, TermId),
    Header(String),
    /// Code that could not be read, and may hold anything.
    Unreadable,
}

impl Program {
    pub fn new(grammar: Grammar) -> Program {
        let mut program = Program {
            grammar,
            files: Vec::new(),
            scopes: Vec::new(),
            terms: Vec::new(),
            marks: Vec::new(),
            attached: HashMap::new(),
            headers: HashSet::new(),
            renames: HashMap::new(),
            prototypes: HashMap::new(),
            quoted: HashSet::new(),
            unread: HashSet::new(),
            has_mistakes: false,
        };
        program.add_scope(ScopeKind::Namespace, "", Site::default());
        program.scopes[GLOBAL].parent = None;
        program
    }

    pub fn add_scope(&mut self, kind: ScopeKind, name: &str, site: Site) -> ScopeId {
        self.scopes.push(Scope {
            kind,
            name: name.to_owned(),
            parent: Some(site.scope),
            site,
            depth: self.scopes.get(site.scope).map_or(0, |parent| parent.depth + 1),
            bindings: HashMap::new(),
            wildcards: Vec::new(),
            bases: Vec::new(),
            superclass: None,
            declared_type: None,
            arity: 0..=usize::MAX,
            is_abstract: false,
            outer_names: HashMap::new(),
        });
        self.scopes.len() - 1
    }

    pub fn bind(&mut self, scope: ScopeId, name: &str, binding: Binding) {
        self.scopes[scope].bindings.entry(name.to_owned()).or_default().push(binding);
    }

    pub fn bindings(&self, scope: ScopeId, name: &str) -> &[Binding] {
        self.scopes[scope].bindings.get(name).map_or(&[], Vec::as_slice)
    }

    /// This scope, and then those around it.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn nearest(&self, scope: ScopeId, kinds: &[ScopeKind]) -> Option<ScopeId> {
        self.outwards(scope).find(|&scope| kinds.contains(&self.scopes[scope].kind))
    }

    /// Whether variables have no declared types.
    pub fn is_dynamic(&self) -> bool {
        matches!(self.grammar, Grammar::Python | Grammar::JavaScript)
    }
}

impl ScopeKind {
    pub fn is_type(self) -> bool {
        matches!(self, ScopeKind::Class | ScopeKind::Extension)
    }

    pub fn is_local(self) -> bool {
        !self.is_type() && !matches!(self, ScopeKind::Namespace | ScopeKind::File)
    }
}

impl Term {
    pub fn is_import(&self) -> bool {
        self.usage == Usage::Import
    }

    pub fn is_store(&self) -> bool {
        self.usage == Usage::Store
    }

    pub fn is_member(&self) -> bool {
        matches!(self.form, Form::Member(..))
    }
}

impl Form {
    /// The name that is written here, if this is one.
    pub fn name(&self) -> Option<&str> {
        match self {
            Form::Name(name) | Form::Member(_, name) | Form::Path(_, name) | Form::Module(name) => {
                Some(name)
            }
            _ => None,
        }
    }
}

impl Usage {
    pub fn is_call(self) -> bool {
        matches!(self, Usage::Call(_))
    }

    /// False only for a call with a number of arguments that the function does not take.
    pub fn fits(self, arity: &RangeInclusive<usize>) -> bool {
        !matches!(self, Usage::Call(Some(count)) if !arity.contains(&count))
    }
}
