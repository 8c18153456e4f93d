//! The figures of docs/performance.md: `cargo bench [-- spawn|class|explain|lsp|steady]`.
//! `steady` takes several minutes, and runs only when it is named.

mod editing;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

fn main() {
    let named: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, fn()); 5] = [
        ("spawn", spawn),
        ("class", class),
        ("explain", explain),
        ("lsp", editing::lsp),
        ("steady", steady),
    ];
    for (name, part) in parts {
        if named.iter().any(|word| word == name) || (named.is_empty() && name != "steady") {
            println!("{name}");
            part();
        }
    }
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    fn compile(&self, source: &Path) -> PathBuf {
        let program = self.path("program");
        assert!(
            Command::new("gcc")
                .args(["-O2", "-w", "-o"])
                .arg(&program)
                .arg(source)
                .status()
                .unwrap()
                .success()
        );
        program
    }

    fn leastcase(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_leastcase"));
        command
            .args(arguments)
            .current_dir(&self.0)
            .env("LEASTCASE_CACHE_DIR", self.path("cache"))
            .stderr(Stdio::null());
        command
    }
}

fn results(command: &mut Command) -> Vec<Value> {
    let report: Value =
        serde_json::from_slice(&command.arg("--format=json").output().unwrap().stdout).unwrap();
    report["results"].as_array().unwrap().clone()
}

/// The cost of one more test, against starting the same program with no grader.
fn spawn() {
    const FEW: usize = 20;
    const MANY: usize = 1020;
    let folder = Folder::new();
    let source = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";
    let program = folder.compile(&folder.write("sum.c", source));
    for tests in [FEW, MANY] {
        folder.write(
            &format!("problems/p{tests}/problem.toml"),
            "title = 'Sum'\ntime_limit = '1s'\nmemory_limit = '256 MiB'\nreference = 'sum.c'",
        );
        folder.write(&format!("problems/p{tests}/sum.c"), source);
        for test in 0..tests {
            folder.write(&format!("problems/p{tests}/tests/{test}.in"), format!("{test} 1\n"));
            folder.write(&format!("problems/p{tests}/tests/{test}.ans"), format!("{}\n", test + 1));
        }
    }
    let (input, output) =
        (folder.write("input", "1 2\n"), File::create(folder.path("output")).unwrap());
    let bare_once = || {
        Command::new(&program)
            .env_clear()
            .stdin(File::open(&input).unwrap())
            .stdout(output.try_clone().unwrap())
            .status()
    };
    let bare = || seconds(|| (FEW..MANY).for_each(|_| assert!(bare_once().unwrap().success())));
    let graded = |tests: usize| {
        let mut check = folder.leastcase(&[
            "check",
            "program",
            "--jobs=1",
            "--no-cache",
            "--isolation=full",
            "--problem",
            &format!("p{tests}"),
        ]);
        seconds(|| assert!(check.output().unwrap().status.success()))
    };
    let (bare, graded): (Vec<f64>, Vec<f64>) =
        (0..7).map(|_| (bare(), graded(MANY) - graded(FEW))).unzip();
    let [bare, graded] =
        [bare, graded].map(|samples| median(samples) * 1000.0 / (MANY - FEW) as f64);
    println!(
        "  bare spawn {bare:.2} ms, sandboxed test {graded:.2} ms: {:.2} times",
        graded / bare
    );
}

/// Ticks that all cores have spent busy, and in all.
fn ticks() -> (f64, f64) {
    let stat = fs::read_to_string("/proc/stat").unwrap();
    let fields: Vec<f64> =
        stat.split_whitespace().skip(1).take(7).map(|field| field.parse().unwrap()).collect();
    let all: f64 = fields.iter().sum();
    (all - fields[3] - fields[4], all)
}

/// A process's peak resident size plus the tests that the kernel now holds for it, in MiB.
fn memory(pid: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib: u64 = status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()?;
    let files = fs::read_dir(format!("/proc/{pid}/fd")).ok()?.flatten().map(|entry| entry.path());
    let held = files.filter(|fd| {
        fs::read_link(fd).is_ok_and(|target| target.to_string_lossy().starts_with("/memfd:"))
    });
    let bytes: u64 = held.filter_map(|fd| Some(fd.metadata().ok()?.len())).sum();
    Some((kib * 1024 + bytes) as f64 / f64::from(1 << 20))
}

/// Right, compiled programs, each different, with a cold cache.
fn class() {
    for (problem, solution, students) in [
        ("gameia", "matching.c", 100),
        ("gameia", "matching.c", 1000),
        ("friends", "parent_edge.c", 100),
    ] {
        let folder = Folder::new();
        let program = fs::read(
            folder.compile(&repository(&format!("problems/{problem}/solutions/AC/{solution}"))),
        )
        .unwrap();
        for student in 0..students {
            folder.write(
                &format!("submissions/s{student:04}/{problem}"),
                [&program[..], format!("{student}").as_bytes()].concat(),
            );
        }
        let mut grade = folder.leastcase(&[
            "grade",
            "--problem",
            problem,
            "--problems",
            repository("problems").to_str().unwrap(),
        ]);
        let (before, start, mut peak) = (ticks(), Instant::now(), 0.0_f64);
        let mut grader = grade.stdout(File::create(folder.path("table")).unwrap()).spawn().unwrap();
        while grader.try_wait().unwrap().is_none() {
            peak = peak.max(memory(grader.id()).unwrap_or(0.0));
            std::thread::sleep(Duration::from_millis(50));
        }
        let (wall, after) = (start.elapsed().as_secs_f64(), ticks());
        assert!(
            fs::read_to_string(folder.path("table")).unwrap().contains(&format!("{students} AC"))
        );
        let busy = 100.0 * (after.0 - before.0) / (after.1 - before.1);
        println!(
            "  {problem}, {students} students: {wall:.1} s, cores {busy:.0}% busy, grader {peak:.0} MiB"
        );
    }
}

/// The whole of `check` on each wrong program that ships, once it is built.
fn explain() {
    let folder = Folder::new();
    let is_wrong = |path: &PathBuf| {
        path.parent().is_some_and(|parent| parent.ends_with("WA") || parent.ends_with("RE"))
    };
    let files = walkdir::WalkDir::new(repository("problems"))
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path());
    let class =
        results(folder.leastcase(&["grade", "--no-explain"]).arg(repository("submissions")));
    let failed =
        class.iter().filter(|result| result["verdict"] == "WA" || result["verdict"] == "RE");
    let wrong: Vec<PathBuf> = files
        .filter(is_wrong)
        .chain(failed.map(|result| result["file"].as_str().unwrap().into()))
        .collect();

    let (mut compiled, mut python) = (Vec::new(), Vec::new());
    for file in wrong {
        let times = match file.extension().unwrap().to_str() {
            Some("c" | "cpp" | "rs") => &mut compiled,
            Some("py") => &mut python,
            _ => continue,
        };
        results(folder.leastcase(&["check", "--no-explain"]).arg(&file));
        times.push(seconds(|| {
            assert!(
                results(folder.leastcase(&["check"]).arg(&file))[0]["counterexample"].is_object()
            )
        }));
    }
    for (kind, times) in [("compiled", compiled), ("Python", python)] {
        let slowest = times.iter().copied().fold(0.0, f64::max);
        println!(
            "  {} {kind} programs: median {:.2} s, slowest {slowest:.2} s",
            times.len(),
            median(times.clone())
        );
    }
}

/// The example class, twenty times over, with more jobs than cores.
fn steady() {
    let expected = fs::read_to_string(repository("tests/data/class.txt")).unwrap();
    let folder = Folder::new();
    let line = |result: &Value| {
        ["student", "problem", "verdict"].map(|key| result[key].as_str().unwrap()).join(" ") + "\n"
    };
    let agrees = |run: &u32| {
        // A changed comment makes every result new, and leaves the builds in the cache.
        for entry in walkdir::WalkDir::new(repository("problems"))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let comment = if entry.file_name() == "problem.toml" {
                format!("# {run}\n")
            } else {
                String::new()
            };
            let relative = entry.path().strip_prefix(repository("")).unwrap();
            folder.write(
                relative.to_str().unwrap(),
                fs::read_to_string(entry.path()).unwrap() + &comment,
            );
        }
        let mut grade = folder.leastcase(&["grade", "--jobs=8", "--no-explain"]);
        results(grade.arg(repository("submissions"))).iter().map(line).collect::<String>()
            == expected
    };
    println!("  {} of 20 runs gave the expected verdicts", (0..20).filter(agrees).count());
}
