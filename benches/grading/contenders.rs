//! The ways to run a program on its tests that are compared.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::Command;

use crate::folder::repository;
use crate::measure::{seconds, timed};
use crate::sum::Sum;

#[derive(Clone, Copy, PartialEq)]
pub enum Contender {
    Bare,
    Leastcase,
    Bubblewrap,
    Oj,
    Problemtools,
}

/// What leastcase is given. The others keep no cache.
#[derive(Clone, Copy)]
pub enum Handed {
    ExecutableWithoutCache,
    SourceWithCache,
}

/// About what leastcase gives a program: its own namespaces, the system's libraries and scratch.
const BUBBLEWRAP: &str = "--unshare-all --die-with-parent --ro-bind /usr /usr \
    --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp";

impl Contender {
    const ALL: [Self; 5] =
        [Self::Bare, Self::Leastcase, Self::Bubblewrap, Self::Oj, Self::Problemtools];

    pub fn name(self) -> &'static str {
        match self {
            Self::Bare => "bare spawn",
            Self::Leastcase => "leastcase",
            Self::Bubblewrap => "bubblewrap",
            Self::Oj => "oj test",
            Self::Problemtools => "problemtools",
        }
    }

    /// Those that can run here. Says which cannot.
    pub fn present() -> Vec<Self> {
        let is_present = |contender: &Self| {
            let obstacle = contender.obstacle();
            obstacle.inspect(|why| println!("  {} is left out: {why}", contender.name())).is_none()
        };
        Self::ALL.into_iter().filter(is_present).collect()
    }

    fn obstacle(self) -> Option<&'static str> {
        let is_installed = match self {
            Self::Bare | Self::Leastcase => true,
            Self::Bubblewrap => which::which("bwrap").is_ok(),
            Self::Oj => peer("oj").exists(),
            Self::Problemtools => peer("verifyproblem").exists(),
        };
        let can_go_offline = || {
            let probe = Command::new("unshare").args([offline_flag(), "true"]).output();
            probe.is_ok_and(|output| output.status.success())
        };
        if !is_installed {
            Some("it is not installed; run benches/install-peers")
        } else if !matches!(self, Self::Bare | Self::Leastcase) && !can_go_offline() {
            Some("`unshare` cannot take the network away here")
        } else {
            None
        }
    }

    /// The seconds to pass all the tests, one at a time.
    pub fn pass(self, sum: &Sum, handed: Handed) -> f64 {
        match self {
            Self::Bare => spawn_for_each_test(sum, || Command::new(&sum.program)),
            Self::Leastcase => {
                let program: &[&str] = match handed {
                    Handed::ExecutableWithoutCache => &["program", "--no-cache"],
                    Handed::SourceWithCache => &["sum.c"],
                };
                sum.folder.accept(&[program, &["--problem=sum", "--jobs=1"]].concat(), sum.tests)
            }
            Self::Bubblewrap => {
                let bwrap = which::which("bwrap").unwrap();
                spawn_for_each_test(sum, || {
                    let mut command = Command::new(&bwrap);
                    command.args(BUBBLEWRAP.split_whitespace()).arg("--ro-bind").arg(&sum.program);
                    command.args(["/program", "/program"]);
                    command
                })
            }
            Self::Oj => {
                let (seconds, log) = timed(offline(sum, "oj").args(["test", "-c", "./program"]));
                assert!(log.contains(&format!("test success: {} cases", sum.tests)), "{log}");
                seconds
            }
            Self::Problemtools => {
                let arguments = ["kattis/sum", "-p", "submissions", "-t", "1"];
                let (seconds, log) = timed(offline(sum, "verifyproblem").args(arguments));
                assert!(log.contains("accepted/sum.c (C) OK: AC"), "{log}");
                seconds
            }
        }
    }
}

pub fn peer(program: &str) -> PathBuf {
    let peers = std::env::var_os("LEASTCASE_BENCH_PEERS");
    let peers = peers.map_or_else(|| repository("target/peers"), PathBuf::from);
    std::path::absolute(peers.join("bin").join(program)).unwrap()
}

fn offline_flag() -> &'static str {
    if fs::metadata("/proc/self").unwrap().uid() == 0 { "-n" } else { "-rn" }
}

/// `oj` looks for updates as it starts, and notes the attempt in the user's cache.
pub fn offline(sum: &Sum, program: &str) -> Command {
    let mut command = sum.folder.command("unshare");
    command.arg(offline_flag()).arg(peer(program));
    for variable in ["XDG_CACHE_HOME", "XDG_DATA_HOME"] {
        command.env(variable, sum.folder.path("peer-state"));
    }
    command
}

/// The outputs are compared off the clock, so that this is the floor for any grader.
fn spawn_for_each_test(sum: &Sum, command: impl Fn() -> Command) -> f64 {
    let test_file = |test: usize, kind: &str| sum.folder.path(&format!("test/{test}.{kind}"));
    let outputs = File::create(sum.folder.path("outputs")).unwrap();
    let seconds = seconds(|| {
        for test in 0..sum.tests {
            let mut command = command();
            command.env_clear().stdin(File::open(test_file(test, "in")).unwrap());
            assert!(command.stdout(outputs.try_clone().unwrap()).status().unwrap().success());
        }
    });
    let answers: String =
        (0..sum.tests).map(|test| fs::read_to_string(test_file(test, "out")).unwrap()).collect();
    assert_eq!(fs::read_to_string(sum.folder.path("outputs")).unwrap(), answers);
    seconds
}
