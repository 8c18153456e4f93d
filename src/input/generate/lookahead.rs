//! Looks ahead through a layout: can the rest of the input still obey every rule, and how much
//! of each capped total will it use?

use crate::input::expr::{Env, Id};
use crate::input::format::{Format, Kind, MAX_SUMS, Node};
use crate::input::interval::Interval;

/// The totals are the declared sums, and after them the count of numbers and letters.
pub const CELLS: usize = MAX_SUMS;

pub type Totals = [i128; MAX_SUMS + 1];

/// How much of each total a part of the input may use.
#[derive(Clone, Copy, Default)]
pub struct Cost(pub [Interval; MAX_SUMS + 1]);

impl Cost {
    fn cells(cells: Interval) -> Self {
        let mut cost = Self::default();
        cost.0[CELLS] = cells;
        cost
    }

    fn combine(self, other: Self, operation: impl Fn(Interval, Interval) -> Interval) -> Self {
        Self(std::array::from_fn(|total| operation(self.0[total], other.0[total])))
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, Interval::add)
    }

    pub fn may_fit(self, allowance: &Totals) -> bool {
        self.0.iter().zip(allowance).all(|(cost, allowed)| cost.lo <= *allowed)
    }
}

impl Format {
    /// `None` if no input can follow. Leaves each value's possible range in `env`.
    pub(super) fn lookahead(&self, nodes: &[Node], env: &mut Env) -> Option<Cost> {
        let mut cost = Cost::default();
        for node in nodes {
            cost = cost.plus(match node {
                Node::Literal(_) | Node::EndOfLine => continue,
                Node::Unwritten(id) => {
                    self.open(*id, env)?;
                    continue;
                }
                Node::Value { id, rules } => {
                    let cells = if self.atom(*id).is_some() {
                        self.open(*id, env).map(|()| ONE)
                    } else {
                        self.cells(self.kind(*id), env)
                    };
                    Cost::cells(cells?).plus(self.rule_cost(rules, env)?)
                }
                Node::Repeat(repeat) => {
                    let count = size(repeat.count.range(env))?;
                    match self.lookahead(&repeat.body, env) {
                        // A round of fixed words alone still takes room.
                        Some(round) => Cost(
                            round
                                .combine(Cost::cells(ONE), Interval::max)
                                .0
                                .map(|each| each.mul(count)),
                        ),
                        None if count.lo == 0 => continue,
                        None => return None,
                    }
                }
                Node::Either(branches) => {
                    let possible = branches.iter().filter_map(|branch| self.lookahead(branch, env));
                    possible.reduce(|a, b| a.combine(b, Interval::hull))?
                }
            });
        }
        Some(cost)
    }

    /// What these rules add to the sums, or `None` if one of them cannot hold.
    pub(super) fn rule_cost(&self, rules: &[usize], env: &Env) -> Option<Cost> {
        let mut cost = Cost::default();
        for rule in rules.iter().map(|&index| &self.rules[index]) {
            match rule.sum {
                Some(sum) => cost.0[sum] = rule.left.range(env),
                None if rule.relation.may_hold(rule.left.range(env), rule.right.range(env)) => {}
                None => return None,
            }
        }
        Some(cost)
    }

    pub(super) fn caps(&self, cells: i128) -> Totals {
        let mut caps = [0; MAX_SUMS + 1];
        for rule in &self.rules {
            if let Some(sum) = rule.sum {
                caps[sum] = rule.right.value(&[]);
            }
        }
        caps[CELLS] = cells;
        caps
    }

    /// The range of every value over all inputs.
    pub(in crate::input) fn widest(&self) -> Vec<Interval> {
        let mut env = self.blank_env();
        self.lookahead(&self.layout, &mut env);
        env
    }

    fn open(&self, id: Id, env: &mut Env) -> Option<()> {
        env[id] = self.atom(id)?.range(env);
        (!env[id].is_empty()).then_some(())
    }

    pub(super) fn cells(&self, kind: &Kind, env: &mut Env) -> Option<Interval> {
        match kind {
            Kind::Atom(atom) => (!atom.range(env).is_empty()).then_some(ONE),
            Kind::EdgeOf(id) => {
                (self.graph(*id)?.edges.range(env).hi > 0).then_some(Interval::exactly(2))
            }
            Kind::Graph(graph) => {
                let (nodes, edges) = (size(graph.nodes.range(env))?, size(graph.edges.range(env))?);
                let allowed = graph.edge_range(nodes);
                let edges = Interval::new(edges.lo.max(allowed.lo), edges.hi.min(allowed.hi));
                let has_weights =
                    graph.weight.as_ref().is_none_or(|weight| !weight.range(env).is_empty());
                let possible = !edges.is_empty() && (has_weights || edges.lo == 0);
                possible.then(|| nodes.add(edges.mul(Interval::exactly(2))))
            }
            Kind::Sequence(sequence) => {
                let length = size(sequence.length.range(env))?;
                if let Kind::Sequence(inner) = &sequence.item
                    && let Some(own_length) = inner.counted
                {
                    self.open(own_length, env)?;
                }
                let Some(item) = self.cells(&sequence.item, env) else {
                    return (length.lo == 0).then_some(Interval::exactly(0));
                };
                let cells = length.mul(item);
                let too_few_values = matches!(&sequence.item, Kind::Atom(atom) if sequence.distinct && atom.range(env).count() < length.lo);
                (!too_few_values && cells.hi >= sequence.once.len() as i128)
                    .then_some(cells.max(length))
            }
        }
    }
}

const ONE: Interval = Interval { lo: 1, hi: 1 };

fn size(range: Interval) -> Option<Interval> {
    (range.hi >= 0).then(|| Interval::new(range.lo.max(0), range.hi))
}

/// The member of `range` nearest to one of its ends for which `possible` holds. Whole halves
/// that cannot hold are skipped, so `possible` must be true of any range with a true member.
pub fn search(
    range: Interval,
    upward: bool,
    possible: &mut impl FnMut(Interval) -> bool,
) -> Option<i128> {
    const MAX_STEPS: usize = 4000;
    let end = if upward { range.lo } else { range.hi };
    let mut waiting =
        if range.is_empty() { Vec::new() } else { vec![range, Interval::exactly(end)] };
    for _ in 0..MAX_STEPS {
        let range = waiting.pop()?;
        if !possible(range) {
            continue;
        }
        if range.is_exact() {
            return Some(range.lo);
        }
        let middle = range.lo + (range.hi - range.lo) / 2;
        let (low, high) = (Interval::new(range.lo, middle), Interval::new(middle + 1, range.hi));
        waiting.extend(if upward { [high, low] } else { [low, high] });
    }
    None
}
