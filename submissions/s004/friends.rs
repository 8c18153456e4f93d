use std::collections::HashSet;
use std::io::{BufWriter, Write};

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut it = text.split_whitespace().map(|s| s.parse::<usize>().unwrap());
    let mut read = move || it.next().unwrap();
    let t = read();
    let mut out = BufWriter::new(std::io::stdout());
    for _ in 0..t {
        let n = read();
        let m = read();
        let mut on = vec![HashSet::new(); n + 1];
        // the first n - 1 lines work just like updates
        for line in 0..n - 1 + m {
            if line >= n - 1 && read() == 0 {
                let odd = on[read()].len() % 2 == 1;
                writeln!(out, "{} win!", if odd { "Girls" } else { "Boys" }).unwrap();
                continue;
            }
            let (x, y, z) = (read(), read(), read());
            for (a, b) in [(x, y), (y, x)] {
                if z == 1 {
                    on[a].insert(b);
                } else {
                    on[a].remove(&b);
                }
            }
        }
    }
}
