//! The first player wins iff the largest step under any stone is odd (see editorial.md).

use std::io::{self, Read};

/// The step of every node, given the parents of nodes `2..=n`.
fn steps(n: usize, parent: &[usize]) -> Vec<u32> {
    let mut waiting = vec![0u32; n + 1];
    for &p in &parent[2..=n] {
        waiting[p] += 1;
    }
    let mut step = vec![0u32; n + 1];
    // A node is ready once all its children have reported to it.
    let mut ready: Vec<usize> = (2..=n).filter(|&v| waiting[v] == 0).collect();
    while let Some(v) = ready.pop() {
        let p = parent[v];
        step[p] = better(step[p], step[v] + 1);
        waiting[p] -= 1;
        if waiting[p] == 0 && p != 1 {
            ready.push(p);
        }
    }
    step
}

/// The step the mover prefers: the longest win (odd), else the shortest loss (even).
/// `best` is 0 until the first child has been seen.
fn better(best: u32, offer: u32) -> u32 {
    match (best % 2, offer % 2) {
        _ if best == 0 => offer,
        (1, 1) => best.max(offer),
        (1, _) => best,
        (_, 1) => offer,
        _ => best.min(offer),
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
        let mut parent = vec![0; n + 1];
        parent[2..=n].fill_with(&mut next);
        let step = steps(n, &parent);
        let longest = (0..m).map(|_| step[next()]).max().unwrap();
        output += match longest % 2 {
            1 => "MengMengDa!\n",
            _ => "So sad...\n",
        };
    }
    print!("{output}");
}
