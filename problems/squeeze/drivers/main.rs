//! Calls the student's function on each word, and prints the results.

mod solution;

fn main() {
    for word in std::io::stdin().lines().skip(1) {
        println!("{}", solution::squeeze(&word.unwrap()));
    }
}
