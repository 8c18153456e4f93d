//! Plays the game by its rules, trying every turn and every cut at every moment.
//! Exponential: for small cases only.

use std::collections::HashMap;
use std::io::{self, Read};

/// `painted` and `white` are bit sets of nodes; `cut` is a bit set of edges.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Position {
    painted: u64,
    white: u64,
    cut: u64,
    bobs_turn: bool,
}

struct Game {
    nodes: usize,
    cuts_allowed: usize,
    /// The two ends of each edge, as a bit set.
    edges: Vec<u64>,
    known: HashMap<Position, bool>,
}

impl Game {
    /// The position after the player to move picks `node`.
    fn paint(&self, mut at: Position, node: usize) -> Position {
        let mut reached = 1 << node;
        if at.bobs_turn {
            for (edge, ends) in self.edges.iter().enumerate() {
                if has(*ends, node) && !has(at.cut, edge) {
                    reached |= ends;
                }
            }
            at.white &= !reached;
        } else {
            at.white |= reached;
        }
        at.painted |= reached;
        at.bobs_turn = !at.bobs_turn;
        at
    }

    fn bob_wins(&mut self, at: Position) -> bool {
        if at.painted.count_ones() as usize == self.nodes {
            return at.white == 0;
        }
        if let Some(&wins) = self.known.get(&at) {
            return wins;
        }
        // Whoever is to move, Bob chooses between letting the turn happen and cutting first.
        let wins = self.bob_wins_without_cutting(at) || self.bob_wins_by_cutting(at);
        self.known.insert(at, wins);
        wins
    }

    fn bob_wins_without_cutting(&mut self, at: Position) -> bool {
        let mut unpainted = (0..self.nodes).filter(|&node| !has(at.painted, node));
        let good_for_bob = |node| self.bob_wins(self.paint(at, node));
        if at.bobs_turn {
            unpainted.any(good_for_bob)
        } else {
            unpainted.all(good_for_bob)
        }
    }

    fn bob_wins_by_cutting(&mut self, at: Position) -> bool {
        if at.cut.count_ones() as usize == self.cuts_allowed {
            return false;
        }
        let mut uncut = (0..self.edges.len()).filter(|&edge| !has(at.cut, edge));
        uncut.any(|edge| {
            let cut = at.cut | (1 << edge);
            self.bob_wins(Position { cut, ..at })
        })
    }
}

fn has(set: u64, member: usize) -> bool {
    set & (1 << member) != 0
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().unwrap().parse::<usize>().unwrap();

    for _ in 0..next() {
        let (nodes, cuts_allowed) = (next(), next());
        assert!(nodes <= 64, "too many nodes for exhaustive play");
        let edges = (1..nodes).map(|v| (1 << v) | (1 << (next() - 1))).collect();
        let mut game = Game {
            nodes,
            cuts_allowed,
            edges,
            known: HashMap::new(),
        };
        let bob_wins = game.bob_wins(Position::default());
        println!("{}", if bob_wins { "Bob" } else { "Alice" });
    }
}
