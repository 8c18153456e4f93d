use std::io;

fn read_numbers() -> Vec<usize> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).expect("read failed");
    line.trim().split(' ').map(|x| x.parse().unwrap()).collect()
}

fn main() {
    let t = read_numbers()[0];
    for _ in 0..t {
        let first = read_numbers();
        let (n, k) = (first[0], first[1]);
        let parents = read_numbers();
        let mut taken = vec![false; n + 1];
        let mut pairs = 0;
        for i in (2..=n).rev() {
            let p = parents[i - 2];
            if !taken[i] && !taken[p] {
                taken[p] = true;
                pairs += 1;
            }
        }
        if pairs * 2 == n && pairs <= k + 1 {
            println!("Bob");
        } else {
            println!("Alice");
        }
    }
}
