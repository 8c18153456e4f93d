use std::collections::HashMap;

use super::{example, examples, format, try_format};
use crate::input::interval::Interval;
use crate::input::shrink::mend;
use crate::input::value::{Value, neighbours};
use crate::input::{Format, plan};

fn tests(format: &Format, seed: u64) -> impl Iterator<Item = (String, String)> {
    plan(format, seed).into_iter().map(move |recipe| {
        let input = format
            .generate(&recipe, seed)
            .unwrap_or_else(|| panic!("no input for {}", recipe.name));
        (recipe.name, input)
    })
}

fn each_value(format: &Format, input: &str, mut visitor: impl FnMut(usize, &Value)) {
    let mut parts =
        format.parse(input).unwrap_or_else(|mistake| panic!("{mistake:?} in {input:.300}"));
    assert_eq!(
        mend::write(format, &mut parts, &mut |_, id, value| visitor(id, value)).as_deref(),
        Some(input)
    );
}

/// The hashes pin the tests: a change to them changes grades between releases.
#[test]
fn tests_are_valid_reach_every_bound_and_never_change() {
    let mut hashes = String::new();
    for (name, format) in examples() {
        let mut reached: HashMap<usize, Interval> = HashMap::new();
        let mut hasher = blake3::Hasher::new();
        for (test, input) in tests(&format, 0) {
            hasher.update(test.as_bytes()).update(input.as_bytes());
            each_value(&format, &input, |id, value| {
                value.clone().for_each_atom(&mut |atom| {
                    let range = reached.entry(id).or_insert(Interval::exactly(*atom));
                    *range = range.hull(Interval::exactly(*atom));
                });
            });
        }
        let widest = format.widest();
        for (id, range) in reached {
            if let Some(atom) = format.kind(id).innermost().filter(|atom| atom.decimals().is_some())
            {
                assert_eq!(range, atom.range(&widest), "`{}` of {name}", format.name(id));
            }
        }
        hashes += &format!("{name} {}\n", &hasher.finalize().to_hex()[..16]);
    }
    assert_eq!(hashes, include_str!("../../../tests/data/generated.txt"), "\n{hashes}");
}

#[test]
fn another_seed_gives_other_valid_tests() {
    let format = example("gameia");
    let (first, second): (Vec<_>, Vec<_>) =
        (tests(&format, 0).collect(), tests(&format, 1).collect());
    assert!(second.iter().all(|(_, input)| format.validate(input).is_ok()));
    assert!(first.iter().filter(|test| !second.contains(test)).count() > 25);
}

#[test]
fn trees_come_in_sizes_one_and_two_and_in_each_shape_at_full_size() {
    let format = example("tree-height");
    let mut shapes = Vec::new();
    for (_, input) in tests(&format, 0) {
        each_value(&format, &input, |_, value| {
            if let Value::Graph(edges) = value {
                let lists = neighbours(edges.len() + 1, edges);
                shapes.push((lists.len(), lists.iter().map(Vec::len).max().unwrap()));
            }
        });
    }
    let (path, binary, star, broom) =
        ((100_000, 2), (100_000, 3), (100_000, 99_999), (100_000, 50_001));
    for wanted in [(1, 0), (2, 1), path, binary, star, broom] {
        assert!(shapes.contains(&wanted), "{wanted:?}");
    }
}

#[test]
fn rules_that_tie_values_together_are_met_at_their_limits() {
    let values = "t = { min = 1, max = 50 }\nr = { min = 1, max = 900 }\nc = { min = 1, max = 900 }\ng = { grid = ['r', 'c'], min = 0, max = 1 }";
    let format =
        format("t\nrepeat t:\n  r c\n  g", values, "'sum(r * c) <= 900', 'r % 2 == 0', 'r != c'");
    let inputs: Vec<String> = tests(&format, 0).map(|(_, input)| input).collect();
    assert!(inputs.iter().all(|input| format.validate(input).is_ok()));
    for start in ["1\n900 1\n", "1\n2 450\n", "1\n2 1\n", "50\n"] {
        assert!(inputs.iter().any(|input| input.starts_with(start)), "{start:?}");
    }
}

#[test]
fn a_text_with_arguments_and_files_is_valid_and_comes_apart() {
    let format = try_format(
        r#"[input]
        args = 'k "a" "b"'
        files = { a = "repeat n until eof:\n  line", b = "items" }
        layout = "x"
        [input.values]
        k = { min = 0, max = 5 }
        n = { min = 0, max = 4 }
        line = { length = { min = 0, max = 3 }, alphabet = "ab " }
        items = { list = "k", min = 0, max = 9 }
        x = { min = 0, max = "k" }"#,
    )
    .unwrap();
    for (_, text) in (0..3).flat_map(|seed| tests(&format, seed)) {
        assert!(format.validate(&text).is_ok(), "{text:?}");
        let command = format.split(&text);
        let ([k, "a", "b"], [("a", a), ("b", b)]) = (&command.arguments[..], &command.files[..])
        else {
            panic!("{command:?}");
        };
        let k: usize = k.parse().unwrap();
        assert!(a.lines().count() <= 4 && a.chars().all(|letter| "ab \n".contains(letter)));
        assert_eq!(b.split_whitespace().count(), k);
        assert!(command.stdin.trim_end().parse::<usize>().unwrap() <= k);
    }
}
