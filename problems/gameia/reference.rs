//! Bob wins iff the tree has a perfect matching and k >= n/2 - 1 (see editorial.md).

use std::io::{self, Read};

/// Children have larger numbers than their parents, so a node that is still free when the
/// downward scan reaches it can only be matched to its parent.
fn has_perfect_matching(n: usize, parent: &[usize]) -> bool {
    let mut matched = vec![false; n + 1];
    for v in (2..=n).rev() {
        if !matched[v] {
            if matched[parent[v]] {
                return false;
            }
            matched[parent[v]] = true;
        }
    }
    matched[1]
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().unwrap().parse::<usize>().unwrap();

    let mut output = String::new();
    for _ in 0..next() {
        let (n, k) = (next(), next());
        let mut parent = vec![0; n + 1];
        parent[2..=n].fill_with(&mut next);
        let bob_wins = has_perfect_matching(n, &parent) && k + 1 >= n / 2;
        output += if bob_wins { "Bob\n" } else { "Alice\n" };
    }
    print!("{output}");
}
