//! Finds the places in an input that an edit can aim at.

use crate::input::expr::Id;
use crate::input::format::{Format, Spelling};
use crate::input::value::{Part, Value};

/// The `nth` value that is `wanted`, outermost first: its block and its index there.
pub fn nth_value<'a>(
    block: &'a mut [Part],
    nth: &mut usize,
    wanted: &impl Fn(Id) -> bool,
) -> Option<(&'a mut [Part], usize)> {
    for index in 0..block.len() {
        if matches!(block[index], Part::Value(id, _) if wanted(id)) {
            match nth.checked_sub(1) {
                Some(fewer) => *nth = fewer,
                None => return Some((block, index)),
            }
        }
    }
    block.iter_mut().find_map(|part| match part {
        Part::Value(..) => None,
        Part::Repeat(_, rounds) => {
            rounds.iter_mut().find_map(|round| nth_value(round, nth, wanted))
        }
        Part::Branch(_, parts) => nth_value(parts, nth, wanted),
    })
}

pub fn for_each_value(block: &mut [Part], visitor: &mut impl FnMut(Id, &mut Value)) {
    for part in block {
        match part {
            Part::Value(id, value) => visitor(*id, value),
            Part::Repeat(_, rounds) => {
                rounds.iter_mut().for_each(|round| for_each_value(round, visitor))
            }
            Part::Branch(_, parts) => for_each_value(parts, visitor),
        }
    }
}

/// Visits the atoms that can be lowered freely: not sizes, and not letters that must occur once.
/// The visitor is told whether the atom is a number.
pub fn for_each_free_atom(
    format: &Format,
    block: &mut [Part],
    visitor: &mut impl FnMut(&mut i128, bool),
) {
    for_each_value(block, &mut |id, value| {
        if format.values[id].is_size {
            return;
        }
        let Some(atom) = format.kind(id).innermost() else { return };
        let last_free = if matches!(atom.spelling, Spelling::Letters(_)) {
            atom.max.value(&[])
        } else {
            i128::MAX
        };
        value.for_each_atom(&mut |value| {
            if *value <= last_free {
                visitor(value, atom.decimals().is_some());
            }
        });
    });
}
