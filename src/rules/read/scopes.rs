//! How a reader opens scopes, and declares names in them.

use tree_sitter::Node;

use super::reader::Reader;
use crate::rules::construct::Construct;
use crate::rules::program::{Binding, Form, Role, ScopeId, ScopeKind, TermId};

impl Reader<'_> {
    /// Binds the name at `node`, which is then no use of anything.
    pub fn declare(&mut self, scope: ScopeId, node: Node, term: TermId, role: Role, from: usize) {
        self.skip(node);
        self.program.bind(scope, self.text(node), Binding { term, role, from });
    }

    /// Declares a name here, with a value of which nothing is known.
    pub fn declare_opaque(&mut self, node: Node, role: Role) {
        let term = self.add(Form::Opaque);
        self.declare(self.site.scope, node, term, role, 0);
    }

    pub fn attach(&mut self, name: &str, term: TermId) {
        self.program.attached.entry(name.to_owned()).or_default().push(term);
    }

    pub fn wildcard(&mut self, term: TermId) {
        self.program.scopes[self.site.scope].wildcards.push(term);
    }

    pub fn kind_here(&self) -> ScopeKind {
        self.program.scopes[self.site.scope].kind
    }

    /// Starts a scope, for the children of the node being visited.
    pub fn open(&mut self, kind: ScopeKind, name: &str) -> ScopeId {
        let scope = self.program.add_scope(kind, name, self.site);
        self.site.scope = scope;
        if !matches!(kind, ScopeKind::Block | ScopeKind::Lambda | ScopeKind::Namespace) {
            (self.site.owner, self.site.may_run_later) = (scope, false);
        }
        scope
    }

    /// Opens a scope, and binds `name` to it in `home`.
    pub fn define(&mut self, home: ScopeId, kind: ScopeKind, name: &str, from: usize) -> ScopeId {
        let is_function = kind == ScopeKind::Function;
        if is_function && self.kind_here().is_local() {
            self.construct(Construct::NestedFunction);
        }
        let scope = self.open(kind, name);
        let role = if is_function { Role::Function } else { Role::Other };
        let term = self.add(Form::Definition(scope));
        self.program.bind(home, name, Binding { term, role, from });
        scope
    }

    /// Enters a namespace or a package, which several places may add to.
    pub fn enter_namespace(&mut self, name: &str) {
        for binding in self.program.bindings(self.site.scope, name) {
            if let Form::Definition(scope) = self.program.terms[binding.term].form
                && self.program.scopes[scope].kind == ScopeKind::Namespace
            {
                self.site.scope = scope;
                return;
            }
        }
        self.define(self.site.scope, ScopeKind::Namespace, name, 0);
    }

    pub fn lambda(&mut self, node: Node) -> ScopeId {
        self.construct(Construct::Lambda);
        if !self.named.contains(&node.id()) {
            self.site.may_run_later |= !self.called.contains(&node.id());
            return self.open(ScopeKind::Lambda, "");
        }
        let scope = self.open(ScopeKind::Function, "");
        self.set(node, Form::Definition(scope));
        scope
    }
}
