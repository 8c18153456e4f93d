//! Every small case of each game, enumerated without the grader's own generator.

/// All cases of exactly this many numbers.
pub fn with_words(game: &str, words: usize) -> Vec<String> {
    match game {
        "stones" => (1..words).flat_map(|n| stones(n, words - 1 - n)).collect(),
        "gameia" if words >= 2 => gameia(words - 1),
        "friends" => (1..=words / 3 + 1)
            .flat_map(|n| friends(n, (words + 1).saturating_sub(3 * n)))
            .collect(),
        _ => Vec::new(),
    }
}

pub fn pack(cases: &[impl AsRef<str>]) -> String {
    cases.iter().fold(format!("{}\n", cases.len()), |input, case| input + case.as_ref())
}

/// Every list whose item `i` is from 1 to `most(i)`.
fn lists(length: usize, most: impl Fn(usize) -> usize) -> Vec<Vec<usize>> {
    (0..length).fold(vec![Vec::new()], |lists, index| {
        lists
            .iter()
            .flat_map(|list| (1..=most(index)).map(move |item| [&list[..], &[item]].concat()))
            .collect()
    })
}

/// The parents of nodes 2 to `n`, in every tree that is rooted at 1.
fn trees(n: usize) -> Vec<Vec<usize>> {
    let reaches_root = |parents: &Vec<usize>| {
        (2..=n)
            .all(|node| (0..n).fold(node, |at, _| if at == 1 { 1 } else { parents[at - 2] }) == 1)
    };
    lists(n - 1, |_| n).into_iter().filter(reaches_root).collect()
}

fn line(numbers: &[usize]) -> String {
    numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" ") + "\n"
}

fn stones(n: usize, m: usize) -> Vec<String> {
    if !(1..=n).contains(&m) {
        return Vec::new();
    }
    let places = lists(m, |_| n);
    trees(n)
        .iter()
        .flat_map(|tree| {
            places.iter().map(move |stones| line(&[n, m]) + &line(tree) + &line(stones))
        })
        .collect()
}

/// With `n` cuts Bob can cut every edge, so more change nothing.
fn gameia(n: usize) -> Vec<String> {
    lists(n - 1, |index| index + 1)
        .iter()
        .flat_map(|tree| (0..=n).map(move |k| line(&[n, k]) + &line(tree)))
        .collect()
}

/// `words` are those of the operations.
fn friends(n: usize, words: usize) -> Vec<String> {
    let mut cases = Vec::new();
    for tree in trees(n).iter().filter(|_| words > 0) {
        let scripts = scripts(tree, words);
        // Each edge has two weights and two directions.
        for styles in lists(n - 1, |_| 4) {
            let edge = |(index, style): (usize, &usize)| match (tree[index], index + 2) {
                (parent, child) if *style > 2 => line(&[parent, child, style % 2]),
                (parent, child) => line(&[child, parent, style % 2]),
            };
            let edges: String = styles.iter().enumerate().map(edge).collect();
            cases.extend(
                scripts.iter().map(|script| line(&[n, script.lines().count()]) + &edges + script),
            );
        }
    }
    cases
}

fn scripts(tree: &[usize], words: usize) -> Vec<String> {
    if words == 0 {
        return vec![String::new()];
    }
    let queries = (1..=tree.len() + 1).map(|node| vec![0, node]);
    let ends = tree.iter().zip(2..).flat_map(|(&parent, child)| [(parent, child), (child, parent)]);
    let updates = ends.flat_map(|(x, y)| [vec![1, x, y, 0], vec![1, x, y, 1]]);
    let starts = queries.chain(updates).filter(|operation| operation.len() <= words);
    starts
        .flat_map(|first| {
            scripts(tree, words - first.len()).into_iter().map(move |rest| line(&first) + &rest)
        })
        .collect()
}
