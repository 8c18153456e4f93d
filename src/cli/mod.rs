//! The commands. Results go to standard output; progress and warnings go to standard error.

mod args;
mod author;
mod check;
mod doctor;
mod grade;
mod inputs;
mod serve;
mod setup;
mod watch;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::archive::Parcel;
use crate::document::BadFile;
use crate::language::Trouble;
use crate::report::{ERROR, WARNING};
use args::{Cli, Command};

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Success = 0,
    /// The program is not accepted, or the input is not valid.
    Fault = 1,
    /// The job could not be done, or not all of it.
    Incomplete = 2,
}

/// Why a command stops.
enum Stop {
    Message(String),
    Files(Vec<BadFile>),
}

impl Stop {
    fn say(&self) {
        match self {
            Stop::Message(message) => say(&format!("{ERROR}error:{ERROR:#} {message}")),
            Stop::Files(files) => files.iter().for_each(|file| say(&file.render())),
        }
    }
}

impl From<Trouble> for Stop {
    fn from(trouble: Trouble) -> Self {
        Stop::Message(trouble.0)
    }
}

impl From<BadFile> for Stop {
    fn from(bad: BadFile) -> Self {
        Stop::Files(vec![bad])
    }
}

impl From<Vec<BadFile>> for Stop {
    fn from(bad: Vec<BadFile>) -> Self {
        Stop::Files(bad)
    }
}

pub fn main() -> ExitCode {
    let Cli { command, shared } = Cli::parse();
    let result = match command {
        Command::Grade(args) => grade::run(&args, &shared),
        Command::Check(args) => check::run(&args, &shared),
        Command::Tests(args) => inputs::write_tests(&args, &shared),
        Command::Validate(args) => inputs::validate(&args, &shared),
        Command::New { id } => author::new(&id, &shared),
        Command::Verify { ids } => author::verify(&ids, &shared),
        Command::Import(args) => author::import(&args, &shared),
        Command::Doctor => doctor::run(&shared),
        Command::Lsp { .. } => Ok(serve::lsp(shared)),
        Command::Schema { file } => serve::schema(file),
    };
    let status = result.unwrap_or_else(|stop| {
        stop.say();
        Status::Incomplete
    });
    ExitCode::from(status as u8)
}

/// Into a folder, or a zip if the name ends so.
fn write_files(
    path: &Path,
    files: impl IntoIterator<Item = (String, Vec<u8>)>,
) -> Result<(), BadFile> {
    let write = || {
        let mut parcel = Parcel::create(path)?;
        files.into_iter().try_for_each(|(name, content)| parcel.add(&name, &content))?;
        parcel.finish()
    };
    write().map_err(|error| BadFile::whole(path, format!("cannot be written: {error}")))
}

/// Nothing can be done if standard error is closed, so that is not an error.
fn say(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

fn warn(message: &str) {
    say(&format!("{WARNING}warning:{WARNING:#} {message}"));
}

/// A reader that stops early, such as `head`, is not an error either.
fn print(
    write: impl FnOnce(&mut BufWriter<anstream::Stdout>) -> io::Result<()>,
) -> Result<(), Stop> {
    let mut out = BufWriter::new(anstream::stdout());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Stop::Message(format!("the results cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}
