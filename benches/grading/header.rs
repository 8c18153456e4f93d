//! A C++ program that includes the whole standard library, as most students' do.

use crate::goals::{Bound, Goal};
use crate::measure::{Size, interleaved, timed};
use crate::sum::Sum;

const SOURCE: &str = r#"#include <bits/stdc++.h>
using namespace std;

int main() {
    vector<long long> numbers(2);
    for (auto &number : numbers) cin >> number;
    sort(numbers.begin(), numbers.end());
    cout << accumulate(numbers.begin(), numbers.end(), 0LL) << "\n";
}
"#;

#[derive(Clone, Copy)]
enum Builder {
    Plain,
    Leastcase,
}

pub fn cpp_build(size: Size) -> Vec<Goal> {
    let (Sum { folder, tests, .. }, mut edition) = (Sum::with_tests(1), 0);
    let mut build_new_source = |builder| {
        edition += 1;
        folder.write("sum.cpp", format!("{SOURCE}\nint edition = {edition};\n"));
        match builder {
            Builder::Plain => {
                timed(folder.command("g++").args(["-O2", "-o", "plain", "sum.cpp"])).0
            }
            Builder::Leastcase => folder.accept(&["sum.cpp", "--no-explain"], tests),
        }
    };
    // One of these also pays for the precompiled header.
    let [first, second, third] = [Builder::Leastcase; 3].map(&mut build_new_source);
    println!("  the first three checks: {first:.2} s, {second:.2} s, {third:.2} s");
    let times =
        interleaved(size.pick(7, 1), &[Builder::Plain, Builder::Leastcase], build_new_source);
    let (plain, checked) = (times[0], times[1]);
    println!("  plain g++ -O2: {plain:.2} s\n  a later check: {checked:.2} s");
    let measure = "C++ build with `<bits/stdc++.h>`, against plain `g++ -O2`";
    vec![Goal::new(measure, Bound::AtMost(0.4), "times", checked / plain)]
}
