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
        let n = read_numbers()[0];
        let parents = read_numbers();
        let stones = read_numbers();
        let mut even: Vec<Option<usize>> = vec![None; n + 1];
        let mut odd: Vec<Option<usize>> = vec![None; n + 1];
        let mut steps = vec![0; n + 1];
        // bottom up
        for i in (1..=n).rev() {
            if let Some(s) = even[i].or(odd[i]) {
                steps[i] = s + 1;
            }
            if i > 1 {
                let p = parents[i - 2];
                let s = steps[i];
                if s % 2 == 0 {
                    even[p] = Some(even[p].unwrap_or(s).max(s));
                } else {
                    odd[p] = Some(odd[p].unwrap_or(s).min(s));
                }
            }
        }
        let mut longest = 0;
        for s in stones {
            longest = longest.max(steps[s]);
        }
        if longest % 2 == 1 {
            println!("MengMengDa!");
        } else {
            println!("So sad...");
        }
    }
}
