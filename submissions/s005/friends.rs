use std::collections::BTreeMap;
use std::io;

fn read_numbers() -> Vec<usize> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).expect("read failed");
    line.split_whitespace()
        .map(|x| x.parse().expect("not a number"))
        .collect()
}

fn main() {
    let t = read_numbers()[0];
    for _ in 0..t {
        let first = read_numbers();
        let (n, m) = (first[0], first[1]);
        let mut graph = vec![BTreeMap::new(); n + 1];
        for _ in 1..n {
            let e = read_numbers();
            graph[e[0]].insert(e[1], e[2]);
            graph[e[1]].insert(e[0], e[2]);
        }
        for _ in 0..m {
            let op = read_numbers();
            if op[0] == 1 {
                graph[op[1]].insert(op[2], op[3]);
                graph[op[2]].insert(op[1], op[3]);
            } else if graph[op[1]].values().sum::<usize>() % 2 == 1 {
                println!("Girls win!");
            } else {
                println!("Boys win!");
            }
        }
    }
}
