use std::io::Read;

fn main() {
    let mut buf = String::new();
    std::io::stdin().read_to_string(&mut buf).unwrap();
    let mut words = buf.split_whitespace();
    let mut int = || -> usize { words.next().unwrap().parse().unwrap() };

    let mut answer = String::new();
    for _ in 0..int() {
        let (n, m) = (int(), int());
        let mut cnt = vec![0i32; n + 1];
        for _ in 1..n {
            let (a, b, c) = (int(), int(), int() as i32);
            cnt[a] += c;
            cnt[b] += c;
        }
        for _ in 0..m {
            match int() {
                0 => answer.push_str(match cnt[int()] & 1 {
                    1 => "Girls win!\n",
                    _ => "Boys win!\n",
                }),
                _ => {
                    let (x, y) = (int(), int());
                    let d = if int() == 1 { 1 } else { -1 };
                    cnt[x] += d;
                    cnt[y] += d;
                }
            }
        }
    }
    print!("{}", answer);
}
