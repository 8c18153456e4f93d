//! Plays the game by its rules, trying every turn. Exponential: for small cases only.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Read};

/// The nodes under the stones, sorted because stones are interchangeable.
type Position = Vec<usize>;

struct Game {
    children: Vec<Vec<usize>>,
    known: HashMap<Position, bool>,
}

impl Game {
    /// Every position that one turn can lead to.
    fn turns(&self, stones: &[usize]) -> BTreeSet<Position> {
        if stones.iter().all(|&v| self.children[v].is_empty()) {
            return BTreeSet::new();
        }
        let mut partial = BTreeSet::from([Position::new()]);
        for &v in stones {
            let stay = [v];
            let targets = match self.children[v].as_slice() {
                [] => &stay,
                children => children,
            };
            let mut extended = BTreeSet::new();
            for placed in &partial {
                for &target in targets {
                    let mut position = placed.clone();
                    position.push(target);
                    position.sort_unstable();
                    extended.insert(position);
                }
            }
            partial = extended;
        }
        partial
    }

    fn mover_wins(&mut self, stones: Position) -> bool {
        if let Some(&wins) = self.known.get(&stones) {
            return wins;
        }
        let turns = self.turns(&stones);
        let wins = turns.into_iter().any(|after| !self.mover_wins(after));
        self.known.insert(stones, wins);
        wins
    }
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().unwrap().parse::<usize>().unwrap();

    for _ in 0..next() {
        let (n, m) = (next(), next());
        let mut children = vec![Vec::new(); n + 1];
        for v in 2..=n {
            children[next()].push(v);
        }
        let mut stones: Position = (0..m).map(|_| next()).collect();
        stones.sort_unstable();
        let known = HashMap::new();
        let wins = Game { children, known }.mover_wins(stones);
        println!("{}", if wins { "MengMengDa!" } else { "So sad..." });
    }
}
