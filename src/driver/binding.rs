//! What one program has for each of a problem's functions and methods.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Attachment, Dialect, LeftOut, dialect};
use crate::calls::{ErrorKind, Interface, Unit};
use crate::syntax::{Class, Declarations, Grammar, Signature, TypeName};
use crate::text::{self, plain_name};
use crate::value::{Collection, Type, Width, Words};

pub struct Binding {
    pub(super) dialect: &'static dyn Dialect,
    pub(super) interface: Arc<Interface>,
    pub(super) found: Declarations,
    /// The program's first file: its name in the sandbox, its author's name for it, and its text.
    pub(super) start: String,
    pub(super) own_name: String,
    pub(super) text: String,
    /// For each unit and each member.
    signatures: Vec<Vec<Option<Signature>>>,
}

impl Binding {
    /// `files` are the program's code by name, with its start first.
    pub fn new(
        grammar: Grammar,
        interface: Arc<Interface>,
        files: &[(&str, &str)],
        own_name: &str,
    ) -> Self {
        let (dialect, (start, text)) = (dialect(grammar), files[0]);
        let mut found = grammar.declarations(start, text);
        for (name, text) in &files[1..] {
            found.add(grammar.declarations(name, text));
        }
        let of_unit = |unit: &Arc<Unit>| {
            (0..unit.members.len()).map(|member| dialect.find(&found, unit, member)).collect()
        };
        let signatures = interface.units.iter().map(of_unit).collect();
        Self {
            dialect,
            interface,
            found,
            start: start.to_owned(),
            own_name: own_name.to_owned(),
            text: text.to_owned(),
            signatures,
        }
    }

    pub fn attach(&self, left_out: LeftOut) -> Attachment {
        self.dialect.attach(self, left_out)
    }

    /// What lets the program build with no driver.
    pub fn start_alone(&self) -> Attachment {
        self.dialect.start_alone(self)
    }

    /// The members, each with its unit, whose signatures could keep the driver from building.
    pub fn compiled_members(&self) -> Vec<(usize, usize)> {
        if !self.dialect.facts().is_generated {
            return Vec::new();
        }
        let of_unit = |unit: &Arc<Unit>| {
            Vec::from_iter((0..unit.members.len()).map(|member| (unit.index, member)))
        };
        self.interface.units.iter().flat_map(of_unit).collect()
    }

    pub fn signature(&self, unit: &Unit, member: usize) -> Option<&Signature> {
        self.signatures[unit.index][member].as_ref()
    }

    /// The signature that a member should have, in this language.
    pub fn declaration(&self, unit: &Unit, member: usize) -> String {
        self.dialect.declaration(&self.interface, unit, member)
    }

    /// A function of the program's that may be this member, misspelt.
    pub fn near_miss(&self, unit: &Unit, member: usize) -> Option<&Signature> {
        let is_taken = |own: &Signature| {
            self.signatures.iter().flatten().flatten().any(|other| other.name == own.name)
        };
        let others = Vec::from_iter(
            self.found.functions.iter().filter(|own| !is_taken(own) && own.name != "main"),
        );
        let name =
            text::nearest(&unit.members[member].name, others.iter().map(|own| own.name.as_str()))?;
        others.into_iter().find(|own| own.name == name)
    }

    pub fn words(&self) -> Words {
        self.dialect.facts().words
    }

    /// What this language calls an error of one of these kinds, if it has a name for one.
    pub fn error_name(&self, kinds: &[ErrorKind]) -> Option<&'static str> {
        let errors = self.dialect.facts().errors;
        let named = |kind: &ErrorKind| {
            errors
                .iter()
                .filter(|(_, own)| *kind != ErrorKind::Any && own.contains(kind))
                .min_by_key(|(_, own)| own.len())
        };
        kinds.iter().find_map(named).map(|(name, _)| *name)
    }

    /// Whether the program's signature says what a member returns, and its compiler holds it to that.
    pub fn has_fixed_types(&self) -> bool {
        !self.dialect.facts().encoding.names_fields
    }

    pub fn has_errors(&self) -> bool {
        !self.dialect.facts().errors.is_empty()
    }

    /// Whether an error from this place was raised on purpose. With no place, whether any can be.
    pub fn raises_at(&self, place: Option<&(String, usize)>) -> bool {
        let is_there = |file: &String, lines: &std::ops::RangeInclusive<usize>| {
            place.is_none_or(|(path, line)| {
                path.replace('\\', "/").ends_with(file) && lines.contains(line)
            })
        };
        self.found.throws.iter().any(|(file, lines)| is_there(file, lines))
    }

    pub(super) fn class(&self, unit: &Unit) -> Option<&Class> {
        class_named(&self.found, unit)
    }

    /// The program's own text, with its own start made harmless.
    pub(super) fn disarmed(&self) -> String {
        let (mut text, mut done) = (String::new(), 0);
        for (span, replacement) in &self.found.disarming {
            text += &self.text[done..span.start];
            text += replacement;
            done = span.end;
        }
        text + &self.text[done..]
    }

    /// What each type parameter of a member, or of its class, stands for.
    pub(super) fn generics(&self, unit: &Unit, member: usize) -> BTreeMap<String, Type> {
        let members = if unit.is_class { 0..unit.members.len() } else { member..member + 1 };
        let mut names = self.class(unit).map_or(Vec::new(), |class| class.generics.clone());
        names.extend(
            self.signature(unit, member).iter().flat_map(|own| own.generics.iter().cloned()),
        );
        let mut meanings = BTreeMap::new();
        for other in [member].into_iter().chain(members) {
            let (Some(signature), declared) = (self.signature(unit, other), &unit.members[other])
            else {
                continue;
            };
            let parameters = signature
                .parameters
                .iter()
                .map(|own| &own.type_name)
                .zip(declared.parameters().iter().map(|own| &own.declared));
            for (found, declared) in parameters
                .chain(declared.returns.iter().map(|returns| (&signature.returns, returns)))
            {
                unify(&self.found.resolve(found), declared, &names, &mut meanings);
            }
        }
        for name in names {
            meanings.entry(name).or_insert(Type::Int(Width::Bits32));
        }
        meanings
    }
}

fn unify(
    found: &TypeName,
    declared: &Type,
    names: &[String],
    meanings: &mut BTreeMap<String, Type>,
) {
    if names.contains(&found.name) {
        let meaning = match declared {
            Type::Option(inner) => inner,
            _ => declared,
        };
        meanings.entry(found.name.clone()).or_insert_with(|| meaning.clone());
        return;
    }
    let is_sequence = matches!(declared, Type::Many(kind, _) if *kind != Collection::Linked)
        || matches!(declared, Type::Grid(_));
    let only_wraps = match found.base().to_lowercase().as_str() {
        "&" | "&mut" | "box" | "rc" | "refcell" | "result" | "unique_ptr" | "shared_ptr" => true,
        "option" | "optional" => !matches!(declared, Type::Option(_)),
        "*" => !is_sequence,
        _ => false,
    };
    let inner = if only_wraps {
        vec![declared]
    } else {
        declared.item().map_or(declared.parts(), |item| vec![item])
    };
    for (found, declared) in found.arguments.iter().zip(inner) {
        unify(found, declared, names, meanings);
    }
}

fn class_named<'a>(found: &'a Declarations, unit: &Unit) -> Option<&'a Class> {
    found
        .classes
        .iter()
        .find(|class| unit.is_class && plain_name(&class.name) == plain_name(&unit.name))
}

/// Of several with its name, the one that is likeliest to fit.
pub(super) fn find_by_name(found: &Declarations, unit: &Unit, member: usize) -> Option<Signature> {
    let (names, class) = (unit.names_of(member), class_named(found, unit).map(|class| &class.name));
    let wanted = unit.members[member].parameters().len();
    let rank = |own: &Signature| {
        let spelling = if unit.is_constructor(member) {
            (own.is_constructor && own.owner.as_ref() == class).then_some(0)
        } else if own.is_constructor || (unit.is_class && own.owner.is_none()) {
            None
        } else {
            names.iter().position(|name| *name == plain_name(&own.name))
        };
        let required = own.parameters.iter().filter(|parameter| !parameter.has_default).count();
        let fits = (required..=own.parameters.len()).contains(&wanted);
        // A method of another class may be one that this class inherits.
        Some((own.owner.as_ref() != class, spelling?, !fits, !own.has_body))
    };
    let ranked = found.functions.iter().filter_map(|own| Some((rank(own)?, own)));
    let (_, best) = ranked.min_by_key(|(rank, _)| *rank)?;
    // Only a prototype may have the defaults.
    let mut best = best.clone();
    for other in found
        .functions
        .iter()
        .filter(|other| other.name == best.name && other.parameters.len() == best.parameters.len())
        .collect::<Vec<_>>()
    {
        best.is_static |= other.is_static && other.owner == best.owner;
        for (own, theirs) in best.parameters.iter_mut().zip(&other.parameters) {
            own.has_default |= theirs.has_default;
        }
    }
    Some(best)
}
