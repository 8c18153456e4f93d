use std::io::Read;

fn main() {
    let mut buf = String::new();
    std::io::stdin().read_to_string(&mut buf).unwrap();
    let mut words = buf.split_whitespace();
    let mut int = || -> usize { words.next().unwrap().parse().unwrap() };

    for _ in 0..int() {
        let (n, k) = (int(), int());
        let mut edges = Vec::new();
        for i in 2..=n {
            edges.push((int(), i));
        }
        // an edge above an even subtree has to be cut
        let mut size = vec![1; n + 1];
        let mut cuts = 0;
        while let Some((p, v)) = edges.pop() {
            size[p] += size[v];
            if size[v] % 2 == 0 {
                cuts += 1;
            }
        }
        let bob = cuts <= k && (cuts + 1) * 2 == n;
        println!("{}", if bob { "Bob" } else { "Alice" });
    }
}
