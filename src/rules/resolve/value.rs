//! What a term may mean.

use crate::rules::program::{Certainty, Role, ScopeId, TermId};

#[derive(Clone, PartialEq)]
pub enum Value {
    Unknown,
    /// The student's function, class, macro, namespace or file.
    Own(ScopeId),
    /// An instance of the student's class.
    OwnObject(ScopeId),
    /// A package of the student's Python files, as a path that ends in `/`.
    Folder(String),
    /// Any of the student's Rust files.
    Crate,
    /// A name that the student did not define.
    Library(Library),
    /// An instance of the library's type with this name.
    Object(String),
    /// A method that the student did not define, with its type's name if that is known.
    Method(Option<String>, String),
}

#[derive(Clone, PartialEq)]
pub struct Library {
    pub path: Vec<String>,
    /// For a name that nothing imports by name: the wildcard imports that it may come from.
    pub wildcards: Option<Vec<TermId>>,
    pub is_method: Certainty,
}

impl Library {
    pub fn at(path: Vec<String>) -> Library {
        Library { path, wildcards: None, is_method: Certainty::No }
    }

    pub fn last(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }
}

pub struct Meanings {
    /// For each term, all that it may be. One value is a certainty.
    pub values: Vec<Vec<Value>>,
    /// For each term that is a variable: the scope that declares it, and its role.
    pub variables: Vec<Option<(ScopeId, Role)>>,
}

impl Meanings {
    /// Yes if `test` holds of all that the term may be, and no if it holds of none.
    pub fn all(&self, term: TermId, test: impl Fn(&Value) -> Certainty) -> Certainty {
        let answers = self.values[term].iter().map(test);
        let agreed = |one, other| if one == other { one } else { Certainty::Maybe };
        answers.reduce(agreed).unwrap_or(Certainty::No)
    }
}
