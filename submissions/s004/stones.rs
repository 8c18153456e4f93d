fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut it = text.split_whitespace().map(|s| s.parse::<usize>().unwrap());
    let mut read = move || it.next().unwrap();
    let t = read();
    for _ in 0..t {
        let n = read();
        let m = read();
        let mut kids = vec![vec![]; n + 1];
        for v in 2..=n {
            kids[read()].push(v);
        }
        // BFS, then walk it backwards
        let mut order = vec![1];
        for i in 0..n {
            let u = order[i];
            order.extend(&kids[u]);
        }
        let mut len = vec![0; n + 1];
        for &u in order.iter().rev() {
            let below = kids[u].iter().map(|&v| len[v]);
            let pick = below.clone().filter(|l| l % 2 == 0).max().or(below.min());
            len[u] = pick.map_or(0, |l| l + 1);
        }
        let best = (0..m).map(|_| len[read()]).max().unwrap();
        if best % 2 == 1 {
            println!("MengMengDa!");
        } else {
            println!("So sad...");
        }
    }
}
