//! Makes one value in the style of the current case.

use std::collections::HashSet;

use super::fill::{Fill, Progress, Seen, Stream};
use super::graphs::{self, Shape};
use super::lookahead::CELLS;
use super::recipe::{Mix, Recipe, Size};
use super::rng::Rng;
use super::{ATTEMPTS, Generator};
use crate::input::expr::Id;
use crate::input::format::{Atom, Format, Graph, Kind, Sequence};
use crate::input::interval::Interval;
use crate::input::value::{Edge, Value};

/// The choices that hold for one case.
pub struct Theme {
    case: usize,
    pub mix: Mix,
    /// The first rounds of a repeat may use up a capped sum.
    pub greedy: bool,
    pub seen: Seen,
    shape: Shape,
    streams: Vec<Stream>,
    graphs: Vec<Option<Made>>,
    /// The recipe's wishes led to a dead end and no longer hold.
    loose: bool,
}

/// What references to a graph choose from.
#[derive(Clone)]
struct Made {
    edges: Vec<(u32, u32)>,
    busiest: u32,
    edges_at_busiest: Vec<(u32, u32)>,
}

impl Theme {
    pub fn new(format: &Format, recipe: &Recipe, case: usize, rng: &mut Rng) -> Self {
        let shared = recipe.fill.or_else(|| rng.one_in(3).then(|| Fill::any(rng)));
        let mut streams = vec![Stream::new(Fill::Uniform, rng); format.values.len()];
        for id in format.in_order() {
            let is_reference = format.is_reference(id);
            let fill = match (recipe.pin, recipe.references, shared) {
                (Some((pinned, fill)), ..) if pinned == id => fill,
                (_, Some(fill), _) if is_reference => fill,
                (.., Some(fill)) => fill,
                // A narrow choice of nodes hides most of a graph, so it is the exception.
                _ if is_reference && rng.one_in(2) => Fill::Uniform,
                _ => Fill::any(rng),
            };
            streams[id] = Stream::new(fill, rng);
        }
        Self {
            case,
            mix: recipe.mix.unwrap_or_else(|| Mix::any(rng)),
            greedy: rng.one_in(3),
            seen: Seen::default(),
            shape: recipe.shape.unwrap_or_else(|| Shape::any(rng)),
            streams,
            graphs: vec![None; format.values.len()],
            loose: false,
        }
    }

    pub fn loosen(&mut self) {
        self.loose = true;
        self.streams.iter_mut().for_each(|stream| stream.fill = Fill::Uniform);
    }
}

impl Generator<'_> {
    pub(super) fn size(&mut self, id: Id, range: Interval) -> i128 {
        let size = match self.recipe.focus {
            _ if self.theme.loose => Size::UpTo(8),
            Some((focus, size)) if focus == id => size,
            _ => self.recipe.size,
        };
        size.wish(range, self.theme.case, !self.theme.seen.has_size(), self.rng)
    }

    pub(super) fn atom(
        &mut self,
        id: Id,
        atom: &Atom,
        range: Interval,
        progress: Progress,
    ) -> i128 {
        let stream = self.theme.streams[id];
        let at_a_bound = matches!(self.recipe.fill, Some(Fill::Least | Fill::Most));
        if !atom.near.is_empty() && !at_a_bound && !self.rng.one_in(3) {
            let target = atom.near[self.rng.below(atom.near.len())].value(&self.env);
            return range.clamp(target + self.rng.between(-1, 1));
        }
        if let (Fill::Busy, Some(graph)) = (stream.fill, atom.node_of)
            && let Some(made) = &self.theme.graphs[graph]
        {
            return range.clamp(atom.min.value(&self.env) + i128::from(made.busiest));
        }
        let value = stream.next(range, progress, &self.theme.seen, self.rng);
        if atom.decimals().is_some() {
            self.theme.seen.note(value, self.rng);
        }
        value
    }

    pub(super) fn value(&mut self, id: Id, kind: &Kind) -> Option<Value> {
        match kind {
            Kind::Atom(_) => unreachable!("atoms are chosen with a look at what follows them"),
            Kind::EdgeOf(graph) => self.edge(id, *graph),
            Kind::Graph(graph) => self.graph(id, graph).map(Value::Graph),
            Kind::Sequence(sequence) => {
                let mut value = self.sequence(id, sequence)?;
                self.place_once(&mut value, &sequence.once)?;
                Some(value)
            }
        }
    }

    fn sequence(&mut self, id: Id, sequence: &Sequence) -> Option<Value> {
        let length = usize::try_from(sequence.length.value(&self.env)).ok()?;
        let mut items = match &sequence.item {
            _ if length == 0 => Vec::new(),
            Kind::Atom(atom) => self
                .atoms(id, atom, length, sequence.distinct)?
                .into_iter()
                .map(Value::Atom)
                .collect(),
            Kind::Sequence(inner) => self.rows(id, inner, length, sequence.distinct)?,
            Kind::Graph(_) | Kind::EdgeOf(_) => unreachable!("a list holds atoms or strings"),
        };
        sequence.unpad(&mut items);
        if let Some(order) = sequence.order {
            sequence.sort(&mut items, order);
        }
        Some(Value::Sequence(items))
    }

    fn atoms(&mut self, id: Id, atom: &Atom, total: usize, distinct: bool) -> Option<Vec<i128>> {
        let (range, stream) = (atom.range(&self.env), self.theme.streams[id]);
        if range.count() < if distinct { total as i128 } else { 1 } {
            return None;
        }
        if distinct {
            let values = stream.distinct(range, total, self.rng);
            values.iter().for_each(|&value| self.theme.seen.note(value, self.rng));
            return Some(values);
        }
        let mut values: Vec<i128> =
            (0..total).map(|index| self.atom(id, atom, range, Progress { index, total })).collect();
        if stream.fill == Fill::Mirrored {
            let flaw = self.rng.below(total.max(2));
            for index in (0..total / 2).filter(|&index| index != flaw) {
                values[total - 1 - index] = values[index];
            }
        }
        Some(values)
    }

    /// The rows of a grid, or the strings of a list.
    fn rows(&mut self, id: Id, row: &Sequence, count: usize, distinct: bool) -> Option<Vec<Value>> {
        let mut rows = Vec::with_capacity(count);
        let mut seen = HashSet::new();
        let mut repeats = 0;
        while rows.len() < count {
            if let Some(own_length) = row.counted {
                let mut range = self.format.atom(own_length)?.range(&self.env);
                range.hi = range.clamp(self.allowance[CELLS] / count as i128);
                let length =
                    if repeats > 2 { self.rng.within(range) } else { self.size(own_length, range) };
                self.env[own_length] = Interval::exactly(length);
            }
            let value = self.sequence(id, row)?;
            if !distinct || seen.insert(value.clone()) {
                rows.push(value);
                repeats = 0;
                continue;
            }
            self.theme.streams[id].fill = Fill::Uniform;
            repeats += 1;
            if repeats > ATTEMPTS * 50 {
                return None;
            }
        }
        Some(rows)
    }

    fn place_once(&mut self, value: &mut Value, once: &[i128]) -> Option<()> {
        if once.is_empty() {
            return Some(());
        }
        let mut cells = 0;
        value.for_each_atom(&mut |_| cells += 1);
        if cells < once.len() as i128 {
            return None;
        }
        let spread = self.rng.pick(&[Fill::Uniform, Fill::Ends]);
        let mut places = Stream::new(spread, self.rng).distinct(
            Interval::new(0, cells - 1),
            once.len(),
            self.rng,
        );
        self.rng.shuffle(&mut places);
        let mut cell = 0;
        value.for_each_atom(&mut |atom| {
            if let Some(which) = places.iter().position(|&place| place == cell) {
                *atom = once[which];
            }
            cell += 1;
        });
        Some(())
    }

    fn graph(&mut self, id: Id, graph: &Graph) -> Option<Vec<Edge>> {
        let (nodes, count) =
            (graph.nodes.value(&self.env) as usize, graph.edges.value(&self.env) as usize);
        let ends = graphs::edges(
            graph,
            nodes,
            count,
            self.theme.shape,
            self.recipe.shape.is_some(),
            self.rng,
        );
        let weights = match &graph.weight {
            Some(weight) if count > 0 => self.atoms(id, weight, count, false)?,
            _ => vec![0; count],
        };
        let edges = ends
            .iter()
            .zip(weights)
            .map(|(&(from, to), weight)| Edge { from, to, weight })
            .collect();

        let mut degrees = vec![0_u32; nodes];
        for &(from, to) in &ends {
            degrees[from as usize] += 1;
            degrees[to as usize] += 1;
        }
        let busiest = (0..nodes as u32).max_by_key(|&node| degrees[node as usize]).unwrap_or(0);
        let edges_at_busiest =
            ends.iter().copied().filter(|&(from, to)| from == busiest || to == busiest).collect();
        self.theme.graphs[id] = Some(Made { edges: ends, busiest, edges_at_busiest });
        Some(edges)
    }

    fn edge(&mut self, id: Id, graph: Id) -> Option<Value> {
        let stream = self.theme.streams[id];
        let made = self.theme.graphs[graph].as_ref().filter(|made| !made.edges.is_empty())?;
        let (from, to) = if stream.fill == Fill::Busy {
            self.rng.pick(&made.edges_at_busiest)
        } else {
            let places = Interval::new(0, made.edges.len() as i128 - 1);
            made.edges[stream.next(places, self.progress, &self.theme.seen, self.rng) as usize]
        };
        let flip = !self.format.graph(graph)?.directed && self.rng.one_in(2);
        Some(if flip { Value::Edge(to, from) } else { Value::Edge(from, to) })
    }
}
