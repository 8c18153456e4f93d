use std::io::Read;

fn main() {
    let mut buf = String::new();
    std::io::stdin().read_to_string(&mut buf).unwrap();
    let mut words = buf.split_whitespace();
    let mut int = || -> usize { words.next().unwrap().parse().unwrap() };

    for _ in 0..int() {
        let (n, m) = (int(), int());
        let mut tree: Vec<Vec<usize>> = vec![Vec::new(); n + 1];
        for i in 2..=n {
            tree[int()].push(i);
        }
        let mut step = vec![0; n + 1];
        dfs(1, tree, &mut step);
        let best = (0..m).map(|_| step[int()]).max().unwrap();
        let first = best % 2 == 1;
        println!("{}", if first { "MengMengDa!" } else { "So sad..." });
    }
}

fn dfs(u: usize, tree: &[Vec<usize>], step: &mut [usize]) {
    for &v in &tree[u] {
        dfs(v, tree, step);
    }
    let all = || tree[u].iter().map(|&v| step[v] + 1);
    step[u] = all().filter(|s| s % 2 == 1).max().or(all().min()).unwrap_or(0);
}
