//! Edits that change an input's structure. Lowering a size takes the same places out of
//! everything that it measures, and renumbers everything that points at them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::input::expr::{Expr, Id};
use crate::input::format::{Atom, Format, Graph, Kind, Sequence};
use crate::input::interval::Interval;
use crate::input::value::Forest;
use crate::input::value::{Edge, Part, Value};

/// What becomes of the edges at a node that is cut from a graph. A tree can only contract.
#[derive(Clone, Copy, PartialEq)]
pub enum Edges {
    Contract,
    Delete,
}

/// Takes `places` out of the size that is `block[index]`.
pub fn cut(format: &Format, block: &mut [Part], index: usize, places: Range<usize>, edges: Edges) {
    let Part::Value(size, Value::Atom(before)) = &mut block[index] else { return };
    let mut env = format.blank_env();
    env[*size] = Interval::exactly(*before);
    *before -= places.len() as i128;
    let cut = Some(Cut { size: *size, env, places, edges });
    let mut editor = Editor { format, cut, labels: HashMap::new() };
    editor.block(block, index + 1);
}

/// Numbers the nodes of the graph that is `block[index]` in breadth-first order.
pub fn relabel(format: &Format, block: &mut [Part], index: usize) {
    renumber(format, block, index, |forest| forest.order);
}

/// Cuts the graph that is `block[index]` down to the way from its first node to the furthest.
pub fn keep_longest_path(format: &Format, block: &mut [Part], index: usize) {
    let (mut length, mut nodes) = (0, 0);
    renumber(format, block, index, |Forest { order, parents }| {
        let mut path: Vec<u32> =
            std::iter::successors(order.last().copied(), |&node| parents[node as usize]).collect();
        path.reverse();
        (length, nodes) = (path.len(), order.len());
        let on_path: HashSet<u32> = path.iter().copied().collect();
        path.into_iter().chain(order.into_iter().filter(|node| !on_path.contains(node))).collect()
    });
    let Part::Value(id, _) = block[index] else { return };
    let states_nodes = |part: &Part| matches!(part, Part::Value(size, _) if format.graph(id).is_some_and(|graph| graph.nodes == Expr::Var(*size)));
    if let Some(size) = block.iter().position(states_nodes) {
        cut(format, block, size, length..nodes, Edges::Contract);
    }
}

/// `order` lists the nodes as they are to be numbered.
fn renumber(
    format: &Format,
    block: &mut [Part],
    index: usize,
    order: impl FnOnce(Forest) -> Vec<u32>,
) {
    let Part::Value(id, Value::Graph(edges)) = &mut block[index] else { return };
    let Some(graph) = format.graph(*id) else { return };
    let nodes = edges.iter().map(|edge| edge.from.max(edge.to) as usize + 1).max().unwrap_or(0);
    let mut labels = vec![0; nodes];
    for (label, node) in order(Forest::new(nodes, edges)).into_iter().enumerate() {
        labels[node as usize] = label as u32;
    }
    for edge in edges.iter_mut() {
        (edge.from, edge.to) = graph.key(labels[edge.from as usize], labels[edge.to as usize]);
    }
    edges.sort_unstable();
    Editor { format, cut: None, labels: HashMap::from([(*id, labels)]) }.block(block, index + 1);
}

struct Cut {
    size: Id,
    /// Holds the size as it was.
    env: Vec<Interval>,
    places: Range<usize>,
    edges: Edges,
}

impl Cut {
    /// Which items go from something of this length, and how long it was. A list of `n - 1`
    /// items has nothing for the first place, as with parents.
    fn items(&self, length: &Expr) -> Option<(Range<usize>, usize)> {
        if length.follows() != Some(self.size) {
            return None;
        }
        let length = usize::try_from(length.value(&self.env)).ok()?;
        let start = self
            .places
            .start
            .saturating_sub((self.env[self.size].lo as usize).saturating_sub(length));
        Some((start.min(length)..(start + self.places.len()).min(length), length))
    }

    fn drain<T>(&self, length: &Expr, items: &mut Vec<T>) {
        if let Some((gone, _)) = self.items(length).filter(|(_, length)| *length == items.len()) {
            items.drain(gone);
        }
    }

    /// Moves a number that is at most the size, and so may be a position.
    fn renumber(&self, atom: &Atom, value: &mut i128) {
        if atom.max.follows() == Some(self.size) {
            let place = *value - (atom.max.value(&self.env) - self.env[self.size].lo + 1);
            *value -= (place + 1 - self.places.start as i128).clamp(0, self.places.len() as i128);
        }
    }
}

struct Editor<'a> {
    format: &'a Format,
    cut: Option<Cut>,
    /// For each graph that changed, the new number of each node.
    labels: HashMap<Id, Vec<u32>>,
}

impl Editor<'_> {
    fn block(&mut self, block: &mut [Part], start: usize) {
        for index in start..block.len() {
            let (earlier, rest) = block.split_at_mut(index);
            match &mut rest[0] {
                Part::Value(id, _) if self.format.values[*id].is_size => {}
                Part::Value(id, value) => {
                    self.value(*id, self.format.kind(*id), value);
                    if let (Some(graph), Value::Graph(edges)) = (self.format.graph(*id), value) {
                        restate(earlier, &graph.edges, edges.len());
                    }
                }
                Part::Repeat(size, rounds) => {
                    if let Some(cut) = self.cut.as_ref().filter(|cut| Some(cut.size) == *size) {
                        let offset = rounds.len() as i128 - cut.env[cut.size].lo;
                        cut.drain(&Expr::Var(cut.size).plus(offset), rounds);
                    }
                    rounds.iter_mut().for_each(|round| self.block(round, 0));
                }
                Part::Branch(_, parts) => self.block(parts, 0),
            }
        }
    }

    fn value(&mut self, id: Id, kind: &Kind, value: &mut Value) {
        match (kind, value) {
            (Kind::Atom(atom), Value::Atom(value)) => match (atom.node_of, &self.cut) {
                (Some(graph), _) => {
                    let first = atom.min.value(&[]);
                    *value = first + i128::from(self.label(graph, (*value - first) as u32));
                }
                (None, Some(cut)) => cut.renumber(atom, value),
                (None, None) => {}
            },
            (Kind::Sequence(sequence), Value::Sequence(items)) => {
                self.sequence(id, sequence, items)
            }
            (Kind::EdgeOf(graph), Value::Edge(from, to)) => {
                (*from, *to) = (self.label(*graph, *from), self.label(*graph, *to))
            }
            (Kind::Graph(graph), Value::Graph(edges)) => {
                let Some(cut) = &self.cut else { return };
                match cut.items(&graph.nodes) {
                    Some((gone, nodes)) => drop(
                        self.labels.insert(id, remove_nodes(graph, nodes, gone, cut.edges, edges)),
                    ),
                    None => cut.drain(&graph.edges, edges),
                }
            }
            _ => {}
        }
    }

    fn sequence(&mut self, id: Id, sequence: &Sequence, items: &mut Vec<Value>) {
        if let Some(cut) = &self.cut {
            cut.drain(&sequence.length, items);
            if let Kind::Atom(atom @ Atom { min: Expr::Const(first), node_of: None, .. }) =
                &sequence.item
                && sequence.distinct
                && atom.max.follows() == Some(cut.size)
            {
                // A permutation stays one if its items keep their ranks.
                let mut sorted = items.clone();
                sorted.sort_unstable();
                for item in items {
                    *item =
                        Value::Atom(first + sorted.partition_point(|other| other < item) as i128);
                }
                return;
            }
        }
        items.iter_mut().for_each(|item| self.value(id, &sequence.item, item));
    }

    fn label(&self, graph: Id, node: u32) -> u32 {
        self.labels
            .get(&graph)
            .and_then(|labels| labels.get(node as usize))
            .copied()
            .unwrap_or(node)
    }
}

/// Sets the value that states a count to what the count now is.
fn restate(earlier: &mut [Part], count: &Expr, now: usize) {
    for part in earlier {
        if let Part::Value(id, stated) = part
            && *count == Expr::Var(*id)
        {
            *stated = Value::Atom(now as i128);
        }
    }
}

/// Merges each node that goes into its nearest ancestor that stays, and returns the new numbers.
fn remove_nodes(
    graph: &Graph,
    nodes: usize,
    gone: Range<usize>,
    fate: Edges,
    edges: &mut Vec<Edge>,
) -> Vec<u32> {
    let stays = |node: u32| !gone.contains(&(node as usize));
    let forest = Forest::new(nodes, edges);
    let mut heirs: Vec<Option<u32>> = vec![None; nodes];
    let mut tops = Vec::new();
    for &node in &forest.order {
        let inherited = forest.parents[node as usize].and_then(|parent| heirs[parent as usize]);
        heirs[node as usize] = if stays(node) { Some(node) } else { inherited };
        if stays(node) && inherited.is_none() {
            tops.push(node);
        }
    }
    // When the first node goes, one of the topmost takes its number.
    let root = tops.into_iter().min().unwrap_or(0);
    let label = |node: u32| match node {
        _ if node == root => 0,
        _ => {
            node - if node as usize >= gone.end { gone.len() as u32 } else { 0 }
                + u32::from(node < root)
        }
    };
    // With its edges deleted a node has no heir, so references to it go to the last node.
    let last = (nodes - gone.len()).saturating_sub(1) as u32;
    let new_label = |(node, heir): (u32, Option<u32>)| {
        if fate == Edges::Delete && !stays(node) { last } else { label(heir.unwrap_or(root)) }
    };
    let labels: Vec<u32> = (0..).zip(heirs).map(new_label).collect();

    let mut present = HashSet::new();
    edges.retain_mut(|edge| {
        let untouched = stays(edge.from) && stays(edge.to);
        (edge.from, edge.to) = (labels[edge.from as usize], labels[edge.to as usize]);
        let survives = untouched || (fate == Edges::Contract && edge.from != edge.to);
        survives && (!graph.simple || present.insert(graph.key(edge.from, edge.to)))
    });
    labels
}
