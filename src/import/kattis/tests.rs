//! Random trees of test groups: each is refused, or scores every program as its specification says.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;

use crate::import::draft::Draft;
use crate::problem::Course;

/// A folder under `data/`. Its tests come before its subfolders.
#[derive(Clone, Debug)]
struct Folder {
    tests: usize,
    children: Vec<Folder>,
    points: u32,
    combination: &'static str,
    /// Legacy only.
    flags: &'static str,
    breaks: bool,
    /// 2025-09 only: it requires the group before it, or the samples.
    requires: bool,
}

fn folder(
    combinations: &'static [&'static str],
    children: impl Strategy<Value = Vec<Folder>>,
    tests: impl Strategy<Value = usize>,
) -> impl Strategy<Value = Folder> {
    let flags = select(&["", "always_accept", "accept_if_any_accepted"][..]);
    (tests, children, 0..4u32, select(combinations), flags, any::<bool>(), any::<bool>()).prop_map(
        |(tests, children, points, combination, flags, breaks, requires)| {
            let tests = if children.is_empty() { tests.max(1) } else { tests };
            Folder { tests, children, points, combination, flags, breaks, requires }
        },
    )
}

fn legacy_tree() -> impl Strategy<Value = Folder> {
    const HOW: &[&str] = &["sum", "sum", "sum", "min", "avg", "max"];
    let leaf = || folder(HOW, Just(Vec::new()), 1..3usize);
    let group = folder(HOW, prop::collection::vec(leaf(), 0..2), 0..2usize);
    let secret = folder(HOW, prop::collection::vec(group, 0..3), 0..2usize);
    folder(HOW, (leaf(), secret).prop_map(|(sample, secret)| vec![sample, secret]), Just(0))
}

fn current_secret() -> impl Strategy<Value = Folder> {
    const HOW: &[&str] = &["sum", "min", "pass-fail"];
    folder(HOW, prop::collection::vec(folder(HOW, Just(Vec::new()), 1..3usize), 0..4), Just(0))
}

/// Bit n of a program says whether it passes the test whose input is n.
type Program = u32;

impl Folder {
    fn size(&self) -> usize {
        self.tests + self.children.iter().map(Folder::size).sum::<usize>()
    }

    fn write_tests(&self, path: &Path, next: &mut usize) {
        fs::create_dir_all(path).unwrap();
        for test in 0..self.tests {
            for extension in ["in", "ans"] {
                fs::write(path.join(format!("{test}.{extension}")), next.to_string()).unwrap();
            }
            *next += 1;
        }
    }

    fn write_legacy(&self, path: &Path, root_flag: &str, next: &mut usize) {
        self.write_tests(path, next);
        let on_reject = if self.breaks { "break" } else { "continue" };
        let Folder { points, combination, flags, .. } = self;
        let settings = format!(
            "accept_score: {points}\non_reject: {on_reject}\ngrader_flags: {combination} {flags} {root_flag}"
        );
        fs::write(path.join("testdata.yaml"), settings).unwrap();
        let names = if path.ends_with("data") { ["sample", "secret"] } else { ["a", "b"] };
        for (child, name) in self.children.iter().zip(names) {
            child.write_legacy(&path.join(name), "", next);
        }
    }

    /// Whether it is accepted, and its score. `first` is the number of its first test.
    fn legacy_result(
        &self,
        program: Program,
        mut first: usize,
        ignores_sample: bool,
    ) -> (bool, f64) {
        let passes = (first..first + self.tests).map(|test| program >> test & 1 == 1);
        let mut results: Vec<_> =
            passes.map(|passes| (passes, f64::from(self.points * u32::from(passes)))).collect();
        first += self.tests;
        for child in &self.children {
            results.push(child.legacy_result(program, first, false));
            first += child.size();
        }
        if let Some(failure) = results.iter().position(|result| self.breaks && !result.0) {
            results.truncate(failure + 1);
        }
        if ignores_sample {
            return results.get(1).copied().unwrap_or((false, 0.0));
        }
        let is_accepted = match self.flags {
            "always_accept" => true,
            "accept_if_any_accepted" => results.iter().any(|result| result.0),
            _ => results.iter().all(|result| result.0),
        };
        let scores: Vec<f64> = results.iter().map(|result| result.1).collect();
        (is_accepted, if is_accepted { combine(self.combination, &scores) } else { 0.0 })
    }

    fn write_current(&self, path: &Path, most: u32, before: &str, next: &mut usize) {
        self.write_tests(path, next);
        let required = if self.requires { before } else { "" };
        let how = self.combination;
        let settings =
            format!("max_score: {most}\nscore_aggregation: {how}\nrequire_pass: [{required}]");
        fs::write(path.join("test_group.yaml"), settings).unwrap();
        let mut before = "sample".to_owned();
        for (index, group) in self.children.iter().enumerate() {
            group.write_current(&path.join(format!("g{index}")), group.points, &before, next);
            before = format!("secret/g{index}");
        }
    }

    /// Whether all its tests count as accepted, and its score. Test 0 is the sample.
    fn current_result(
        &self,
        program: Program,
        mut first: usize,
        most: f64,
        may_run: bool,
    ) -> (bool, f64) {
        if self.requires && !may_run {
            return (false, 0.0);
        }
        let worth = if self.combination == "sum" { most / self.tests as f64 } else { most };
        let passes = (first..first + self.tests).map(|test| program >> test & 1 == 1);
        let mut results: Vec<_> =
            passes.map(|passes| (passes, worth * f64::from(passes))).collect();
        for group in &self.children {
            let may_run = results.last().map_or(program & 1 == 1, |before| before.0);
            results.push(group.current_result(program, first, group.points.into(), may_run));
            first += group.tests;
        }
        let passes = results.iter().all(|result| result.0);
        let scores: Vec<f64> = results.iter().map(|result| result.1).collect();
        match self.combination {
            "pass-fail" => (passes, most * f64::from(passes)),
            how => (passes, combine(how, &scores)),
        }
    }
}

fn combine(how: &str, scores: &[f64]) -> f64 {
    match how {
        "min" => scores.iter().copied().fold(f64::INFINITY, f64::min),
        "max" => scores.iter().copied().fold(0.0, f64::max),
        "avg" => scores.iter().sum::<f64>() / scores.len() as f64,
        _ => scores.iter().sum(),
    }
}

/// Imports the package that `write` makes. `None` if it is refused; or else how it scores a program.
fn imported(about: &str, write: impl FnOnce(&Path)) -> Option<impl Fn(Program) -> f64> {
    let scratch = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(scratch.path()).unwrap();
    let (package, out) = (root.join("package"), root.join("out"));
    write(&package.join("data"));
    fs::write(package.join("problem.yaml"), about).unwrap();
    let mut draft = Draft::new(&package, out.clone(), "title", Vec::new());
    if let Err(refusal) =
        super::read(&mut draft, &Course::open_or_start(&root.join("problems")).unwrap())
    {
        assert!(refusal.reason().contains("leastcase cannot"), "{refusal}");
        return None;
    }
    let with_tests = |group: &toml::Value| {
        let folder = match group.get("samples") {
            Some(_) => out.join("samples"),
            None => out.join("tests").join(group["name"].as_str().unwrap()),
        };
        let files = walkdir::WalkDir::new(folder).into_iter().flatten();
        let tests =
            files.filter_map(|file| fs::read_to_string(file.path()).ok()?.parse::<u32>().ok());
        (group.clone(), tests.fold(0, |all, test| all | 1 << test))
    };
    let groups: Vec<(toml::Value, Program)> =
        draft.settings["groups"].as_array().unwrap().iter().map(with_tests).collect();
    Some(move |program: Program| {
        let passes = |name: &toml::Value| {
            groups.iter().any(|(group, tests)| group["name"] == *name && program & tests == *tests)
        };
        let score = |(group, tests): &(toml::Value, Program)| {
            let required = group.get("requires").and_then(toml::Value::as_array);
            let share = match group.get("scoring") {
                _ if !required.into_iter().flatten().all(passes) => 0.0,
                Some(_) => {
                    f64::from((program & tests).count_ones()) / f64::from(tests.count_ones())
                }
                None => f64::from(passes(&group["name"])),
            };
            group["points"].as_float().unwrap() * share
        };
        groups.iter().map(score).sum()
    })
}

// A refusal counts as a rejected case, so these fail too if nearly every package is refused.
proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn a_legacy_package_scores_as_the_default_grader_does(root in legacy_tree(), ignores_sample: bool) {
        let flag = if ignores_sample { "ignore_sample" } else { "" };
        let score = imported("type: scoring", |data| root.write_legacy(data, flag, &mut 0));
        prop_assume!(score.is_some());
        let score = score.unwrap();
        for program in 0..1 << root.size() {
            let expected = root.legacy_result(program, 0, ignores_sample).1;
            prop_assert!((score(program) - expected).abs() < 1e-9, "{program:b}: {expected}");
        }
    }

    #[test]
    fn a_current_package_scores_as_its_specification_says(secret in current_secret()) {
        let score = imported("problem_format_version: 2025-09\ntype: scoring", |data| {
            let sample = Folder { tests: 1, ..secret.clone() };
            sample.write_tests(&data.join("sample"), &mut 0);
            secret.write_current(&data.join("secret"), 12, "sample", &mut 1);
        });
        prop_assume!(score.is_some());
        let score = score.unwrap();
        for program in 0..2 << secret.size() {
            let expected = secret.current_result(program, 1, 12.0, program & 1 == 1).1;
            prop_assert!((score(program) - expected).abs() < 1e-9, "{program:b}: {expected}");
        }
    }
}
