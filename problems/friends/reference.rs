//! The girls win iff the weights at the root sum to an odd number (see editorial.md).

use std::collections::HashMap;
use std::io::{self, Read};

struct Tree {
    /// Keyed by the edge's ends, the smaller first.
    weight: HashMap<(usize, usize), bool>,
    /// Whether the weights at each node sum to an odd number.
    odd: Vec<bool>,
}

impl Tree {
    fn new(n: usize) -> Self {
        Tree {
            weight: HashMap::with_capacity(n),
            odd: vec![false; n + 1],
        }
    }

    /// Adds the edge, or replaces its weight.
    fn set(&mut self, a: usize, b: usize, weight: bool) {
        let old = self.weight.insert((a.min(b), a.max(b)), weight);
        let changed = old.unwrap_or(false) != weight;
        self.odd[a] ^= changed;
        self.odd[b] ^= changed;
    }
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().unwrap().parse::<usize>().unwrap();

    let mut output = String::new();
    for _ in 0..next() {
        let (n, m) = (next(), next());
        let mut tree = Tree::new(n);
        for _ in 1..n {
            tree.set(next(), next(), next() == 1);
        }
        for _ in 0..m {
            if next() == 1 {
                tree.set(next(), next(), next() == 1);
            } else if tree.odd[next()] {
                output += "Girls win!\n";
            } else {
                output += "Boys win!\n";
            }
        }
    }
    print!("{output}");
}
