//! Finds where a student's program uses what a rule forbids or requires.
//!
//! `read` reduces each language to one `Program`, and `resolve` says what each name in it may mean.
//! `matching` compares those meanings with a subject, and `calls` says which code a function runs.
//! Every step may answer "maybe", and a use that is only possible is never reported as one.

mod calls;
mod construct;
mod functions;
mod library;
mod matching;
mod program;
mod read;
mod resolve;
mod subject;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashSet};

use crate::syntax::Grammar;
use calls::{Calls, Region};
use matching::Matcher;
use program::{Certainty, Program};
use resolve::Meanings;
pub use subject::Subject;

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// In the order of the files and their lines.
    Used(Vec<Use>),
    Unused,
    NoSuchFunction,
    /// It is not surely used, but it may be.
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Use {
    pub file: String,
    /// From 1.
    pub line: u32,
}

/// A student's files, read once for all rules.
pub struct Code {
    program: Program,
    meanings: Meanings,
    calls: Calls,
    /// The names that the course's files declare.
    provided: HashSet<String>,
}

impl Code {
    /// Each file is a name and a text.
    pub fn parse(grammar: Grammar, files: &[(&str, &str)]) -> Code {
        let program = read::read(grammar, files);
        let meanings = resolve::resolve(&program);
        let calls = Calls::new(&program, &meanings);
        Code { program, meanings, calls, provided: HashSet::new() }
    }

    /// Notes what the course's files declare, so that its `Stack` is not taken for the one in
    /// `java.util.*`. Those files are not searched.
    pub fn beside(mut self, course_files: &[(&str, &str)]) -> Code {
        let course = read::read(self.program.grammar, course_files);
        for scope in course.scopes.into_iter().filter(|scope| !scope.kind.is_local()) {
            // An import declares nothing, and only C++ sees a member by its bare name.
            let is_seen = !scope.kind.is_type() || course.grammar == Grammar::Cpp;
            for (name, bindings) in scope.bindings {
                if is_seen && bindings.iter().any(|own| !course.terms[own.term].is_import()) {
                    self.provided.insert(name);
                }
            }
        }
        self.provided.extend(course.prototypes.into_keys());
        self
    }

    /// `within` names a function, a method or a class, and takes in the student's functions
    /// that it calls.
    pub fn find(&self, subject: &Subject, except: &[Subject], within: Option<&str>) -> Finding {
        let Some(name) = within else {
            return self.find_in(subject, except, &self.calls.everything(&self.program));
        };
        let Some(candidates) = functions::named(&self.program, &self.meanings, name) else {
            return Finding::Unknown;
        };
        let mut findings = candidates
            .iter()
            .map(|roots| self.find_in(subject, except, &self.calls.run_by(&self.program, roots)));
        let Some(first) = findings.next() else {
            return if self.program.has_mistakes {
                Finding::Unknown
            } else {
                Finding::NoSuchFunction
            };
        };
        // Which of several functions of that name is meant cannot be told, so they must agree.
        findings.fold(first, |all, next| match (all, next) {
            (Finding::Used(uses), Finding::Used(_)) => Finding::Used(uses),
            (Finding::Unused, Finding::Unused) => Finding::Unused,
            _ => Finding::Unknown,
        })
    }

    /// Whether the program has a function of its own with the subject's name, which `within` may run.
    pub fn runs_own(&self, subject: &Subject, within: Option<&str>) -> bool {
        let named = |name: &str| {
            functions::named(&self.program, &self.meanings, name).unwrap_or_default().concat()
        };
        let subject::Kind::Name(parts) = &subject.kind else { return false };
        let region = match within {
            Some(name) => self.calls.run_by(&self.program, &named(name)),
            None => self.calls.everything(&self.program),
        };
        named(&parts.join(".")).into_iter().any(|scope| region.may_hold(scope))
    }

    fn find_in(&self, subject: &Subject, except: &[Subject], region: &Region) -> Finding {
        let Code { program, meanings, calls, provided } = self;
        let matcher = Matcher { program, meanings, calls, provided };
        let (mut places, mut is_possible) = (BTreeSet::new(), program.has_mistakes);
        for site in matcher.sites(subject, except).into_iter().map(|site| region.place(site)) {
            is_possible |= site.certainty == Certainty::Maybe;
            if site.certainty == Certainty::Yes {
                places.insert((site.file, site.line));
            }
        }
        if places.is_empty() {
            return if is_possible { Finding::Unknown } else { Finding::Unused };
        }
        let uses = places.into_iter().map(|(file, line)| Use {
            file: program.files[file].name.clone(),
            line: u32::try_from(line).unwrap_or(u32::MAX),
        });
        Finding::Used(uses.collect())
    }
}
