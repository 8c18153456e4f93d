fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut it = text.split_whitespace().map(|s| s.parse::<usize>().unwrap());
    let mut read = move || it.next().unwrap();
    let t = read();
    for _ in 0..t {
        let n = read();
        let k = read();
        let up: Vec<usize> = (1..n).map(|_| read() - 1).collect();
        let mut free = vec![true; n];
        for (i, &p) in up.iter().enumerate().rev() {
            if free[i + 1] && free[p] {
                free[i + 1] = false;
                free[p] = false;
            }
        }
        if free.contains(&true) || 2 * (k + 1) < n {
            println!("Alice");
        } else {
            println!("Bob");
        }
    }
}
