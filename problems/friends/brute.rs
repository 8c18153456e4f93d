//! Plays the game by its rules, trying every turn. Exponential: for small cases only.

use std::collections::HashMap;
use std::io::{self, Read};

/// For each node but the root, the edges from it up to the root, its own edge first.
fn paths_to(root: usize, edges: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let mut paths = Vec::new();
    let mut pending = vec![(root, Vec::new())];
    while let Some((v, path)) = pending.pop() {
        for (edge, &(a, b)) in edges.iter().enumerate() {
            if (a == v || b == v) && path.first() != Some(&edge) {
                let child = if a == v { b } else { a };
                let longer = [&[edge], path.as_slice()].concat();
                paths.push(longer.clone());
                pending.push((child, longer));
            }
        }
    }
    paths
}

fn mover_wins(
    weights: &[bool],
    paths: &[Vec<usize>],
    known: &mut HashMap<Vec<bool>, bool>,
) -> bool {
    if let Some(&wins) = known.get(weights) {
        return wins;
    }
    let wins = paths.iter().filter(|path| weights[path[0]]).any(|path| {
        let mut after = weights.to_vec();
        for &edge in path {
            after[edge] = !after[edge];
        }
        !mover_wins(&after, paths, known)
    });
    known.insert(weights.to_vec(), wins);
    wins
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().unwrap().parse::<usize>().unwrap();

    for _ in 0..next() {
        let (n, m) = (next(), next());
        let mut edges = Vec::new();
        let mut weights = Vec::new();
        for _ in 1..n {
            edges.push((next(), next()));
            weights.push(next() == 1);
        }
        // Each root is a different game, with its own solved positions.
        let mut known = vec![HashMap::new(); n + 1];
        for _ in 0..m {
            let (kind, x) = (next(), next());
            if kind == 0 {
                let wins = mover_wins(&weights, &paths_to(x, &edges), &mut known[x]);
                println!("{}", if wins { "Girls win!" } else { "Boys win!" });
            } else {
                let y = next();
                let edge = edges.iter().position(|&e| e == (x, y) || e == (y, x));
                weights[edge.unwrap()] = next() == 1;
            }
        }
    }
}
