//! An input as typed values.

use super::expr::Id;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Atom(i128),
    Sequence(Vec<Value>),
    Graph(Vec<Edge>),
    Edge(u32, u32),
}

/// Nodes count from zero here, whatever the input calls them. In a tree that is written as
/// parents, `from` is the parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub weight: i128,
}

/// What one node of the layout held. Literals and line ends hold nothing, and have no part.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Value(Id, Value),
    /// The value that the count follows, if any, and the rounds.
    Repeat(Option<Id>, Vec<Vec<Part>>),
    Branch(usize, Vec<Part>),
}

impl Value {
    pub fn for_each_atom(&mut self, visitor: &mut impl FnMut(&mut i128)) {
        match self {
            Value::Atom(atom) => visitor(atom),
            Value::Sequence(items) => items.iter_mut().for_each(|item| item.for_each_atom(visitor)),
            Value::Graph(edges) => edges.iter_mut().for_each(|edge| visitor(&mut edge.weight)),
            Value::Edge(..) => {}
        }
    }
}

/// The neighbours of each node, whichever way the edges point.
pub fn neighbours(nodes: usize, edges: &[Edge]) -> Vec<Vec<u32>> {
    let mut lists = vec![Vec::new(); nodes];
    for edge in edges {
        lists[edge.from as usize].push(edge.to);
        lists[edge.to as usize].push(edge.from);
    }
    lists
}
