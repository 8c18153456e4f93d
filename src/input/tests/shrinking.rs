//! Shrinking alone, from a large input and without the ladder of tiny ones.

use super::example;
use crate::input::Finding;
use crate::input::shrink::shrink;
use crate::input::{Format, Oracle, plan};

type Rows = Vec<Vec<i64>>;

struct Fails<'a>(&'a Format, fn(&Rows) -> bool, usize);

impl Oracle for Fails<'_> {
    fn try_input(&mut self, input: &str) -> Option<Finding> {
        assert_eq!(self.0.validate(input), Ok(()));
        self.2 = self.2.checked_sub(1)?;
        let numbers = |line: &str| {
            line.split(' ').map(|word| word.parse().unwrap_or(word.len() as i64)).collect()
        };
        let fails = self.1(&input.lines().map(numbers).collect());
        Some(if fails { Finding::Fails } else { Finding::Passes })
    }
}

/// What the first few medium tests that fail shrink to.
fn shrunk(name: &str, fails: fn(&Rows) -> bool) -> Vec<String> {
    let format = example(name);
    let inputs = plan(&format, 0)
        .into_iter()
        .filter(|recipe| recipe.name.starts_with("medium"))
        .filter_map(|recipe| format.generate(&recipe, 0));
    let failing = inputs.filter(|input| {
        input.len() < 100_000 && Fails(&format, fails, 1).try_input(input) == Some(Finding::Fails)
    });
    let results: Vec<_> = failing
        .take(3)
        .map(|input| {
            shrink(&format, input, &mut Fails(&format, fails, 1000)).unwrap().text().to_owned()
        })
        .collect();
    assert!(!results.is_empty(), "nothing fails for {name}");
    results
}

fn assert_shrinks(name: &str, fails: fn(&Rows) -> bool, least: &str) {
    for result in shrunk(name, fails) {
        assert_eq!(result, least, "{name}");
    }
}

fn has_degree(edges: &[Vec<i64>], degree: usize) -> bool {
    let mut ends: Vec<i64> = edges.iter().flat_map(|edge| [edge[0], edge[1]]).collect();
    ends.sort_unstable();
    ends.chunk_by(i64::eq).any(|node| node.len() >= degree)
}

#[test]
fn lists_lose_items_and_keep_their_rules() {
    assert_shrinks(
        "max-subarray",
        |rows| {
            rows[2..].iter().step_by(2).any(|a| a.windows(2).any(|pair| pair[0] < 0 && pair[1] > 0))
        },
        "1\n2\n-1 1\n",
    );
    assert_shrinks("lower-bound", |rows| rows[1].len() >= 3, "3 1\n1 2 3\n1\n");
    assert_shrinks(
        "cycles",
        |rows| rows[1].windows(3).any(|three| three[0] > three[1] && three[1] > three[2]),
        "3\n3 2 1\n",
    );
}

#[test]
fn a_threshold_is_found_exactly() {
    assert_shrinks("knapsack", |rows| rows[0][1] >= 37, "1 37\n1 1\n");
    assert_shrinks("palindrome", |rows| rows[0][0] >= 7, "aaaaaaa\n");
    assert_shrinks("longest-word", |rows| rows[1..].iter().any(|word| word[0] >= 3), "1\naaa\n");
}

#[test]
fn grids_lose_rows_and_columns() {
    assert_shrinks(
        "grid-path",
        |rows| rows[0][0] >= 2 && rows[rows.len() - 1].len() >= 3,
        "2 3\n0 0 0\n0 0 0\n",
    );
}

#[test]
fn graphs_lose_nodes_and_references_follow() {
    for tree in shrunk("tree-height", |rows| has_degree(&rows[1..], 3)) {
        assert!(tree.starts_with("4\n"), "{tree}");
    }
    for graph in shrunk("shortest-path", |rows| rows[0][1] >= rows[0][0]) {
        assert!(graph.starts_with("3 3\n1 2 1\n1 3 1\n2 3 1\n"), "{graph}");
    }
    let raises_a_weight = |rows: &Rows| rows.iter().any(|row| matches!(row[..], [1, _, _, 1]));
    for input in shrunk("friends", raises_a_weight) {
        assert!(input.starts_with("1\n2 1\n1 2 0\n1 "), "{input}");
    }
}

#[test]
fn a_tree_that_is_too_deep_becomes_a_path_of_just_that_depth() {
    let is_deep = |rows: &Rows| {
        let depth = |parents: &Vec<i64>, node: i64| {
            std::iter::successors(Some(node), |&node| {
                parents.get(usize::try_from(node - 2).ok()?).copied()
            })
            .count()
        };
        rows[2..].iter().step_by(2).any(|parents| {
            parents[0] > 0 && (2..parents.len() as i64 + 2).any(|node| depth(parents, node) >= 25)
        })
    };
    let path: Vec<String> = (1..25).map(|parent| parent.to_string()).collect();
    assert_shrinks("gameia", is_deep, &format!("1\n25 0\n{}\n", path.join(" ")));
}
