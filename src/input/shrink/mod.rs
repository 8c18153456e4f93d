//! Finds the smallest input that still fails. Every input that it tries has been parsed against
//! the format, so it obeys all of the problem's rules.

mod cut;
pub(super) mod mend;
mod passes;
mod sites;

use std::cmp::Ordering;
use std::collections::HashSet;

use super::format::{Format, Kind, Separator};
use super::generate::Ladder;
use super::value::{Part, Value};

/// How many bytes of candidates may be built, since a large one is slow even to write.
const WORK: usize = 24 << 20;

pub trait Oracle {
    /// Whether the program fails on this input in the way that is being explained.
    /// `None` once no more runs may be spent.
    fn fails(&mut self, input: &str) -> Option<bool>;
}

/// A valid input, as text and as typed parts.
#[derive(Clone)]
pub struct Input {
    text: String,
    parts: Vec<Part>,
    words: usize,
    magnitude: u128,
}

impl Input {
    pub fn read(format: &Format, text: String) -> Option<Input> {
        let mut parts = format.parse(&text).ok()?;
        let (mut words, mut magnitude) = (text.split_ascii_whitespace().count(), 0_u128);
        sites::for_each_value(&mut parts, &mut |id, value| {
            words += extra_letters(format.kind(id), value);
            // Twice the distance from zero, so that a positive number can beat its negative.
            value.for_each_atom(&mut |atom| {
                magnitude =
                    magnitude.saturating_add(atom.unsigned_abs() * 2 + u128::from(*atom < 0))
            });
        });
        Some(Input { text, parts, words, magnitude })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many numbers, words and letters of strings it has.
    pub fn words(&self) -> usize {
        self.words
    }

    /// Fewer words, then smaller values, then alphabetical order.
    pub fn order(&self, other: &Input) -> Ordering {
        (self.words, self.magnitude, &self.text).cmp(&(other.words, other.magnitude, &other.text))
    }

    /// Each of its cases as an input of its own, if it has several.
    pub fn cases(&self, format: &Format) -> Vec<String> {
        let (Some(_), [Part::Value(count, _), Part::Repeat(size, rounds)]) =
            (format.cases(), &self.parts[..])
        else {
            return Vec::new();
        };
        let alone = |round: &Vec<Part>| {
            let mut parts =
                [Part::Value(*count, Value::Atom(1)), Part::Repeat(*size, vec![round.clone()])];
            mend::write(format, &mut parts, &mut |_, _, _| {})
        };
        rounds.iter().filter(|_| rounds.len() > 1).filter_map(alone).collect()
    }
}

/// The letters of its strings, less the one that each already counts for as a word.
fn extra_letters(kind: &Kind, value: &Value) -> usize {
    match (kind, value) {
        (Kind::Sequence(string), Value::Sequence(letters))
            if string.separator == Separator::None =>
        {
            letters.len().saturating_sub(1)
        }
        (Kind::Sequence(list), Value::Sequence(items))
            if matches!(list.item, Kind::Sequence(_)) =>
        {
            items.iter().map(|item| extra_letters(&list.item, item)).sum()
        }
        _ => 0,
    }
}

/// Climbs a ladder of tiny inputs that are smaller than `failing`, shrinks whichever fails, and
/// climbs on in case shrinking stopped at a local minimum. `failing` is shrunk itself if the
/// ladder finds nothing. `None` if it does not fit the format.
pub fn smallest(
    format: &Format,
    failing: &str,
    inputs_per_rung: usize,
    oracle: &mut dyn Oracle,
) -> Option<Input> {
    let mut ladder = Ladder::new(format, inputs_per_rung);
    let mut best: Option<Input> = None;
    let mut words = failing.len().min(10_000);
    'climb: while let Some(cases) = ladder.next_rung(words) {
        // State that leaks between cases shows best when a larger case comes first.
        let backwards: Vec<Input> =
            cases.iter().take(2 * ladder.per_input).rev().cloned().collect();
        let backwards = if ladder.per_input > 1 && cases.len() > 1 { &backwards[..] } else { &[] };
        let ladder = &ladder;
        for text in [&cases[..], backwards].into_iter().flat_map(|cases| ladder.pack(cases)) {
            match oracle.fails(&text) {
                None => break 'climb,
                Some(false) => {}
                Some(true) => {
                    best =
                        best.into_iter().chain(shrink(format, text, oracle)).min_by(Input::order);
                    words = best.as_ref().map_or(words, Input::words);
                    continue 'climb;
                }
            }
        }
    }
    if best.as_ref().is_some_and(|best| best.text.len() < failing.len()) {
        return best;
    }
    best.into_iter().chain(shrink(format, failing.to_owned(), oracle)).min_by(Input::order)
}

/// Runs the passes until none of them helps, or the oracle or the work budget is spent.
pub(super) fn shrink(format: &Format, failing: String, oracle: &mut dyn Oracle) -> Option<Input> {
    let best = Input::read(format, failing)?;
    let mut shrinker =
        Shrinker { format, oracle, best, tried: HashSet::new(), work: 0, improved: true };
    while std::mem::take(&mut shrinker.improved)
        && passes::PASSES.iter().try_for_each(|pass| pass(&mut shrinker)).is_ok()
    {}
    Some(shrinker.best)
}

/// The budget ran out.
struct Spent;

struct Shrinker<'a> {
    format: &'a Format,
    oracle: &'a mut dyn Oracle,
    best: Input,
    tried: HashSet<blake3::Hash>,
    work: usize,
    improved: bool,
}

impl Shrinker<'_> {
    /// Keeps the edit if the result is valid, smaller and still failing.
    fn attempt(&mut self, edit: impl FnOnce(&mut [Part])) -> Result<bool, Spent> {
        self.work += self.best.text.len() + 100;
        if self.work > WORK {
            return Err(Spent);
        }
        let mut parts = self.best.parts.clone();
        edit(&mut parts);
        let candidate = mend::write(self.format, &mut parts, &mut |_, _, _| {})
            .filter(|text| self.tried.insert(blake3::hash(text.as_bytes())))
            .and_then(|text| Input::read(self.format, text))
            .filter(|candidate| candidate.order(&self.best).is_lt());
        let Some(candidate) = candidate else { return Ok(false) };
        let fails = self.oracle.fails(&candidate.text).ok_or(Spent)?;
        if fails {
            (self.best, self.improved) = (candidate, true);
        }
        Ok(fails)
    }
}
