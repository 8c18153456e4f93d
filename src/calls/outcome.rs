//! What a call should do, what it did, and whether those agree.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::interface::{ErrorKind, Member};
use super::script::Script;
use crate::compare::Comparison;
use crate::value::{Collection, Float, Value};

/// What one call should do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub result: Expectation,
    /// What each argument should be afterwards. `None` where that does not count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<Option<Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expectation {
    /// It returns, with any value.
    Finishes,
    Returns(Value),
    /// An error of any of these kinds.
    Raises(Vec<ErrorKind>),
}

/// A script with an answer for each call.
#[derive(Clone, Debug)]
pub struct Answered {
    pub script: Script,
    pub answers: Vec<Answer>,
}

impl Answered {
    /// How many calls, values and letters go to a program and back.
    pub fn cells(&self) -> usize {
        let results = self.answers.iter().map(|answer| {
            if let Expectation::Returns(value) = &answer.result { value.size().0 } else { 0 }
        });
        self.script.cells() + results.sum::<usize>()
    }

    pub fn only(&self, calls: Range<usize>) -> Answered {
        Answered {
            script: self.script.with(self.script.calls[calls.clone()].to_vec()),
            answers: self.answers[calls].to_vec(),
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = Answered> {
        let mut end = 0;
        self.script.parts().map(move |part| {
            end += part.len();
            self.only(end - part.len()..end)
        })
    }

    /// There is at least one.
    pub fn join(all: &[Answered]) -> Answered {
        let calls = all.iter().flat_map(|own| own.script.calls.iter().cloned());
        Answered {
            script: all[0].script.with(calls.collect()),
            answers: all.iter().flat_map(|own| own.answers.iter().cloned()).collect(),
        }
    }
}

/// What one call did.
#[derive(Clone, Debug)]
pub enum Outcome {
    Returned {
        value: Value,
        /// Whether that has the declared type.
        conforms: bool,
        /// As they are afterwards. `None` where the call cannot have changed one.
        arguments: Vec<Option<Value>>,
        printed: Vec<u8>,
    },
    Raised(Box<Raised>),
    /// The program has nothing of that name.
    Missing,
    /// It has, but that cannot take these arguments.
    Misfit,
    /// The driver passed over it, since a condition did not hold or its object was never made.
    Skipped,
    /// It should raise an error, and the language has none.
    NotAsked,
}

#[derive(Clone, Debug)]
pub struct Raised {
    /// Of its class.
    pub name: String,
    pub message: String,
    pub kinds: Vec<ErrorKind>,
    /// Each a file and a line, the innermost first.
    pub frames: Vec<(String, usize)>,
    /// It came while the program's file was being loaded, before any call.
    pub is_from_loading: bool,
}

/// How a call is not as it should be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Result,
    /// By the parameter's index.
    Argument(usize),
    Printed,
    /// Where an error was expected, it raised none, or one of another kind.
    WrongError,
    Raised,
    Missing,
    Misfit,
}

/// The first call with a fault. There may be fewer outcomes than calls.
pub fn first_fault(
    expected: &Answered,
    outcomes: &[Outcome],
    comparison: &Comparison,
) -> Option<(usize, Fault)> {
    let mut pairs = expected.answers.iter().zip(outcomes).enumerate();
    pairs.find_map(|(index, (answer, outcome))| {
        Some((index, fault(&expected.script, index, answer, outcome, comparison)?))
    })
}

fn fault(
    script: &Script,
    index: usize,
    answer: &Answer,
    outcome: &Outcome,
    comparison: &Comparison,
) -> Option<Fault> {
    let member = script.member(index);
    let (value, conforms, arguments, printed) = match (outcome, &answer.result) {
        (Outcome::NotAsked, _) => return None,
        (Outcome::Missing, _) => return Some(Fault::Missing),
        (Outcome::Misfit | Outcome::Skipped, _) => return Some(Fault::Misfit),
        (Outcome::Raised(error), _) if error.is_from_loading => return Some(Fault::Raised),
        (Outcome::Raised(error), Expectation::Raises(kinds)) if error.is_one_of(kinds) => {
            return None;
        }
        (_, Expectation::Raises(_)) => return Some(Fault::WrongError),
        (Outcome::Raised(_), _) => return Some(Fault::Raised),
        (Outcome::Returned { value, conforms, arguments, printed }, _) => {
            (value, conforms, arguments, printed)
        }
    };
    if let Expectation::Returns(wanted) = &answer.result
        && !(*conforms && member.accepts(wanted, value))
    {
        return Some(Fault::Result);
    }
    for (parameter, wanted) in answer.arguments.iter().enumerate() {
        let given = &script.calls[index].arguments[parameter];
        let after = arguments.get(parameter).and_then(Option::as_ref).unwrap_or(given);
        if wanted.as_ref().is_some_and(|wanted| !member.are_alike(wanted, after)) {
            return Some(Fault::Argument(parameter));
        }
    }
    let wanted = answer.printed.as_ref()?;
    comparison.difference(wanted.as_bytes(), printed).map(|_| Fault::Printed)
}

impl Raised {
    pub fn is_one_of(&self, kinds: &[ErrorKind]) -> bool {
        kinds.contains(&ErrorKind::Any)
            || self.kinds.iter().any(|own| *own == ErrorKind::Any || kinds.contains(own))
    }
}

impl Member {
    pub fn accepts(&self, wanted: &Value, returned: &Value) -> bool {
        let sorted = |value: &Value| {
            let mut items = value.items();
            items.sort();
            Value::Many(Collection::List, items)
        };
        match (wanted, returned) {
            (Value::Many(..), Value::Many(..)) if self.any_order => {
                self.are_alike(&sorted(wanted), &sorted(returned))
            }
            _ => self.are_alike(wanted, returned),
        }
    }

    pub fn are_alike(&self, wanted: &Value, got: &Value) -> bool {
        let have_alike_parts = || {
            let (wanted, got) = (wanted.parts(), got.parts());
            wanted.len() == got.len()
                && wanted.into_iter().zip(got).all(|(wanted, got)| self.are_alike(wanted, got))
        };
        match (wanted, got) {
            (Value::Float(Float(wanted)), Value::Float(Float(got))) if wanted.is_finite() => {
                self.tolerance.accepts(*wanted, *got)
            }
            (Value::Float(Float(wanted)), Value::Float(Float(got))) => {
                wanted == got || (wanted.is_nan() && got.is_nan())
            }
            (Value::Many(kind, _), Value::Many(other, _)) => kind == other && have_alike_parts(),
            (Value::Map(_), Value::Map(_)) | (Value::Node(_), Value::Node(_)) => have_alike_parts(),
            (Value::Other(_), _) => false,
            _ => wanted == got,
        }
    }
}
