//! Builds and runs programs without the grader, as an independent witness.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::run;

pub struct Direct {
    folder: TempDir,
    command: Vec<PathBuf>,
    /// It starts in milliseconds, not in tens of them.
    pub is_native: bool,
}

impl Direct {
    pub fn build(source: &Path) -> Direct {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("program");
        let compile =
            |compiler: &mut Command| assert_eq!(run(compiler).code, 0, "{}", source.display());
        let native = |compiler: &str, flags: &[&str]| {
            compile(Command::new(compiler).args(flags).arg("-o").arg(&program).arg(source));
            vec![program.clone()]
        };
        let command = match source.extension().unwrap().to_str().unwrap() {
            "c" => native("gcc", &["-O2"]),
            "cpp" => native("g++", &["-O2", "-std=gnu++2a"]),
            "rs" => native("rustc", &["-O", "--edition=2021", "--crate-name=program"]),
            "js" => vec!["node".into(), source.into()],
            "py" => {
                // A version manager's shim would cost more than the run.
                let python = run(Command::new("python3")
                    .args(["-c", "import sys; print(sys.executable, end='')"]))
                .stdout;
                vec![python.into(), source.into()]
            }
            _ => {
                std::fs::copy(source, folder.path().join("Main.java")).unwrap();
                compile(Command::new("javac").arg("Main.java").current_dir(&folder));
                vec!["java".into(), "-Xss256m".into(), "Main".into()]
            }
        };
        Direct { folder, is_native: command.len() == 1, command }
    }

    /// `None` if it crashes.
    pub fn output(&self, input: &str) -> Option<String> {
        let path = self.folder.path().join("input");
        std::fs::write(&path, input).unwrap();
        let done = run(Command::new(&self.command[0])
            .args(&self.command[1..])
            .current_dir(&self.folder)
            .env_remove("RUST_BACKTRACE")
            .stdin(File::open(path).unwrap()));
        (done.code == 0).then_some(done.stdout)
    }

    pub fn verdict(&self, reference: &Direct, input: &str) -> &'static str {
        match self.output(input) {
            None => "RE",
            output if output == reference.output(input) => "AC",
            _ => "WA",
        }
    }
}
