//! A scratch folder with a cache of its own, and leastcase run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::measure::timed;

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn files_under(path: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(repository(path)).sort_by_file_name().into_iter().flatten();
    entries.map(|entry| entry.into_path()).filter(|path| path.is_file())
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn append(&self, relative: &str, text: &str) {
        self.write(relative, fs::read_to_string(self.path(relative)).unwrap() + text);
    }

    pub fn copy_problem(&self, id: &str) {
        for file in files_under(&format!("problems/{id}")) {
            let relative = file.strip_prefix(repository("")).unwrap();
            self.write(relative.to_str().unwrap(), fs::read(&file).unwrap());
        }
    }

    /// Builds a C source as `program`.
    pub fn compile(&self, source: &Path) -> PathBuf {
        timed(self.command("gcc").args(["-O2", "-w", "-o", "program"]).arg(source));
        self.path("program")
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.0);
        command
    }

    pub fn leastcase(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_leastcase"));
        command
            .args(arguments)
            .env("LEASTCASE_CACHE_DIR", self.path("cache"))
            .env("LEASTCASE_ISOLATION", "full")
            .stderr(Stdio::null());
        command
    }

    /// The seconds that `check` takes to accept a program on exactly so many tests.
    pub fn accept(&self, arguments: &[&str], tests: usize) -> f64 {
        let mut check = self.leastcase(&["check", "--format=json"]);
        let (seconds, report) = timed(check.args(arguments).stderr(Stdio::piped()));
        let result = &results_in(report.as_bytes())[0];
        assert_eq!(result["verdict"], "AC");
        assert_eq!(result["tests"].as_array().unwrap().len(), tests);
        seconds
    }
}

pub fn results_in(report: &[u8]) -> Vec<Value> {
    let mut report: Value = serde_json::from_slice(report).unwrap();
    assert_eq!(report["isolation"], "full");
    serde_json::from_value(report["results"].take()).unwrap()
}

pub fn results(command: &mut Command) -> Vec<Value> {
    results_in(&command.arg("--format=json").output().unwrap().stdout)
}

/// A result as a line of tests/data/class.txt.
pub fn verdict_line(result: &Value) -> String {
    ["student", "problem", "verdict"].map(|key| result[key].as_str().unwrap()).join(" ")
}

pub fn example_verdicts() -> String {
    fs::read_to_string(repository("tests/data/class.txt")).unwrap()
}
