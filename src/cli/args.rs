//! The command line. Outside scripts rely on these names.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Checks programming exercises, and shows the smallest input that breaks a program.
#[derive(Parser)]
#[command(
    name = "leastcase",
    version,
    after_help = "Examples:\n  leastcase grade\n  leastcase check submissions/s001/gameia.py"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Subcommand)]
pub enum Command {
    /// Grade every submission in a folder
    #[command(
        after_help = "Examples:\n  leastcase grade\n  leastcase grade week3 --problem friends --format json > results.json"
    )]
    Grade(Grade),
    /// Check one program, and explain why it fails
    #[command(
        after_help = "Examples:\n  leastcase check friends.cpp\n  leastcase check draft.py --problem gameia --save-input failing.in"
    )]
    Check(Check),
    /// Write every test of a problem as NAME.in and NAME.ans
    #[command(after_help = "Example:\n  leastcase tests friends --out friends-tests")]
    Tests(Tests),
    /// Say whether a file is a valid input, and where it is not
    #[command(after_help = "Example:\n  leastcase validate friends my.in")]
    Validate(Validate),
    /// Write a small, commented, working problem
    #[command(after_help = "Example:\n  leastcase new two-sum")]
    New {
        /// The problem's id, which is its folder's name
        id: String,
    },
    /// Prove that problems are sound, and suggest time limits
    #[command(after_help = "Examples:\n  leastcase verify\n  leastcase verify gameia stones")]
    Verify {
        /// The problems [default: all]
        #[arg(value_name = "ID")]
        ids: Vec<String>,
    },
    /// Turn a Kattis, DOMjudge or Library Checker package, or a folder of tests, into a problem
    #[command(
        after_help = "Examples:\n  leastcase import bank.zip\n  leastcase import old-tests --id week3"
    )]
    Import(Import),
    /// List the toolchains found and the isolation in force
    #[command(after_help = "Example:\n  leastcase doctor")]
    Doctor,
    /// Run the language server, on standard input and output
    #[command(
        after_help = "Example, for Helix:\n  [language-server.leastcase]\n  command = \"leastcase\"\n  args = [\"lsp\"]"
    )]
    Lsp {
        /// Changes nothing; some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the JSON Schema of a settings file
    #[command(after_help = "Example:\n  leastcase schema problem > problem.schema.json")]
    Schema { file: SettingsFile },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SettingsFile {
    /// problem.toml
    Problem,
    /// leastcase.toml
    Course,
}

#[derive(Args)]
pub struct Grade {
    /// The folder of submissions [default: submissions]
    pub path: Option<PathBuf>,
    /// Grade only this problem; may be repeated
    #[arg(long, value_name = "ID")]
    pub problem: Vec<String>,
}

#[derive(Args)]
pub struct Check {
    /// A source file, an executable, or a folder that holds one program
    pub file: PathBuf,
    /// The problem, where the file's name does not tell
    #[arg(long, value_name = "ID")]
    pub problem: Option<String>,
    /// Run on this input alone, beside the expected answer; `-` reads standard input
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Save the failing input to this file
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    pub save_input: Option<PathBuf>,
    /// Check again whenever the program or its problem is saved
    #[arg(long, conflicts_with = "input")]
    pub watch: bool,
    /// For instructors: explain a failure on a hidden test too
    #[arg(long, conflicts_with = "watch")]
    pub show_hidden: bool,
}

#[derive(Args)]
pub struct Import {
    /// A folder or a zip, of one problem or of a contest
    pub package: PathBuf,
    /// The problem's id [default: the name of the package's folder]
    #[arg(long)]
    pub id: Option<String>,
}

#[derive(Args)]
pub struct Tests {
    /// The problem
    pub id: String,
    /// The folder to write to; it is made if need be
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
}

#[derive(Args)]
pub struct Validate {
    /// The problem
    pub id: String,
    /// The input; `-` reads standard input
    pub file: PathBuf,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// The folder of problems [default: the nearest `problems/` here or above]
    #[arg(long, global = true, value_name = "DIR")]
    pub problems: Option<PathBuf>,
    /// How to write the results
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// How many programs to run at once [default: the number of cores]
    #[arg(long, short, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// Chooses the generated tests
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Neither read nor write the cache, which LEASTCASE_CACHE_DIR moves
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// Verdicts only: no shrinking, crash location or growth estimate
    #[arg(long, global = true)]
    pub no_explain: bool,
    /// Use exactly this level, and refuse to run if it cannot be had [default: the highest there is]
    #[arg(long, global = true, value_enum, value_name = "LEVEL", env = "LEASTCASE_ISOLATION")]
    pub isolation: Option<Level>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Level {
    Full,
    Partial,
    None,
}
