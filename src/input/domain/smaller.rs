//! Edits that make a call's arguments smaller. They may break a bound, so each is mended before use.

use super::{Domain, Parameters, number, units, with_items};
use crate::input::expr::Expr;
use crate::value::Value;

/// Single items are edited only once there are no more than this.
const FEW: usize = 40;

impl Parameters {
    /// Each differs from `arguments` in one parameter, and in any that states its length.
    pub fn smaller(&self, arguments: &[Value]) -> Vec<Vec<Value>> {
        let mut all = Vec::new();
        for (index, parameter) in self.own().iter().enumerate() {
            let stated_by = match parameter.domain.length() {
                Some(length)
                    if length.min == length.max
                        && let Expr::Var(id) = length.max
                        && id % 2 == 0 =>
                {
                    (id / 2).checked_sub(self.inherited)
                }
                _ => None,
            };
            for value in parameter.domain.smaller(&arguments[index]) {
                let mut edited = arguments.to_vec();
                if let Some(size) = stated_by {
                    edited[size] = Value::Int(value.length() as i128);
                }
                edited[index] = value;
                all.push(edited);
            }
        }
        all
    }
}

/// `items` without a run of half of them, of a quarter, and so on. Of many, only a few such runs go.
pub fn without_runs<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let (mut all, mut run) = (Vec::new(), items.len());
    while run > 0 {
        let starts = Vec::from_iter((0..items.len()).step_by(run));
        let ends = [0, items.len() - run];
        for &start in if starts.len() <= FEW { &starts[..] } else { &ends[..] } {
            all.push([&items[..start], &items[(start + run).min(items.len())..]].concat());
        }
        run /= 2;
    }
    all
}

/// Small and round numbers, and then numbers ever nearer to this one.
fn smaller_numbers(value: i128) -> Vec<i128> {
    let round = (1..=30).map(|digits| 10_i128.pow(digits) * value.signum());
    let nearer = std::iter::successors(Some(value / 2), |gap| Some(gap / 2))
        .take_while(|gap| *gap != 0)
        .take(12)
        .map(|gap| value - gap);
    let all = [0, 1, -1, 2, 3, -value].into_iter().chain(round).chain(nearer);
    all.filter(|other| (other.abs(), *other < 0) < (value.abs(), value < 0)).collect()
}

/// `value` with each of its items made smaller in turn.
fn with_smaller_items(value: &Value, smaller: impl Fn(usize, &Value) -> Vec<Value>) -> Vec<Value> {
    let (items, mut all) = (value.items(), Vec::new());
    if items.len() > FEW {
        return all;
    }
    for (index, item) in items.iter().enumerate() {
        for other in smaller(index, item) {
            let mut edited = items.clone();
            edited[index] = other;
            all.push(with_items(value, edited));
        }
    }
    all
}

fn with_fewer_items(value: &Value) -> Vec<Value> {
    without_runs(&value.items()).into_iter().map(|items| with_items(value, items)).collect()
}

impl Domain {
    fn smaller(&self, value: &Value) -> Vec<Value> {
        match self {
            Domain::Number(atom) => smaller_numbers(units(atom, value).unwrap_or(0))
                .into_iter()
                .map(|units| number(atom, units))
                .collect(),
            Domain::OneOf(choices) => choices
                .iter()
                .filter(|choice| choice.size() < value.size())
                .take(FEW)
                .cloned()
                .collect(),
            Domain::Text { letters, common, .. } => {
                let mut simplest =
                    Vec::from_iter(letters[..*common].iter().copied().map(Value::Char));
                simplest.sort_by_key(Value::size);
                // Two of each kind of letter, since the kind is often what matters.
                let kind = |letter: &Value| {
                    matches!(letter, Value::Char(own) if own.is_alphabetic()) as u8
                        + matches!(letter, Value::Char(own) if own.is_alphanumeric()) as u8
                };
                let few = Domain::OneOf(
                    simplest
                        .chunk_by(|a, b| kind(a) == kind(b))
                        .flat_map(|run| run.iter().take(2))
                        .cloned()
                        .collect(),
                );
                [
                    with_fewer_items(value),
                    with_smaller_items(value, |_, letter| few.smaller(letter)),
                ]
                .concat()
            }
            Domain::Once(inner, _) => inner.smaller(value),
            Domain::Many { item, .. } => {
                [with_fewer_items(value), with_smaller_items(value, |_, own| item.smaller(own))]
                    .concat()
            }
            Domain::Grid { row, .. } => {
                let rows = value.items();
                let columns = Vec::from_iter(0..rows.first().map_or(0, Value::length));
                let narrower = |kept: Vec<usize>| {
                    let cut = |row: &Value| {
                        let cells = row.items();
                        with_items(row, kept.iter().map(|&column| cells[column].clone()).collect())
                    };
                    Value::list(rows.iter().map(cut).collect())
                };
                let narrower = without_runs(&columns).into_iter().map(narrower).collect();
                let is_few = rows.len() * columns.len() <= FEW;
                let simpler = if is_few {
                    with_smaller_items(value, |_, own| row.smaller(own))
                } else {
                    Vec::new()
                };
                [with_fewer_items(value), narrower, simpler].concat()
            }
            Domain::Tuple(_) | Domain::Record(_) => {
                with_smaller_items(value, |index, own| self.parts()[index].smaller(own))
            }
            Domain::Map { key, value: held, .. } => {
                let entry = Domain::Tuple(vec![(**key).clone(), (**held).clone()]);
                [with_fewer_items(value), with_smaller_items(value, |_, own| entry.smaller(own))]
                    .concat()
            }
            Domain::Optional(_) | Domain::Tree { .. } if *value == Value::None => Vec::new(),
            Domain::Optional(inner) => [vec![Value::None], inner.smaller(value)].concat(),
            Domain::Tree { item, .. } => {
                let subtrees = [vec![Value::None], value.items().split_off(1)].concat();
                let is_few = value.length() <= FEW;
                let inside = with_smaller_items(value, |index, part| match index {
                    0 => item.smaller(part),
                    _ if is_few => self.smaller(part),
                    _ => {
                        [Value::None].into_iter().chain(part.items().into_iter().skip(1)).collect()
                    }
                });
                [subtrees, inside].concat()
            }
            Domain::Graph(_) => with_fewer_items(value),
        }
    }
}
