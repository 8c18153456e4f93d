//! The harness of a program that is started as a command: with arguments, files and standard input.

use super::{Harness, Run};
use crate::case::Case;
use crate::error::JudgeError;
use crate::language::{Allowance, Argument, Executor, Invocation, Turn};
use crate::sandbox::{End, Streams, Typing};

pub struct Command;

impl Harness for Command {
    fn run(
        &self,
        executor: &mut dyn Executor,
        case: &Case,
        allowance: Allowance,
        turn: Turn,
    ) -> Result<Run, JudgeError> {
        run(executor, case, None, allowance, turn)
    }
}

/// With `typing`, the input is typed and not given at once.
pub fn run(
    executor: &mut dyn Executor,
    case: &Case,
    typing: Option<Typing>,
    allowance: Allowance,
    turn: Turn,
) -> Result<Run, JudgeError> {
    let stdin = &case.given.stdin;
    let arguments = Vec::from_iter(case.given.arguments.iter().map(|word| Argument::Word(word)));
    let written = case.expected.files.as_ref();
    let observation = executor.execute(Invocation {
        streams: typing.map_or(Streams::Data(stdin), |typing| Streams::Typed(stdin, typing)),
        arguments: &arguments,
        files: Some(&case.given.files),
        writes: written.map(|files| files.iter().map(|(name, _)| name.to_owned()).collect()),
        allowance,
        turn,
    })?;
    // An exception that nobody catches also ends with an exit code, often the one for a usage message.
    let source = &executor.program().source;
    let has_traceback = || {
        let cause = source.language.errors().cause(&observation.stderr, source);
        cause.is_some_and(|cause| cause.location.is_some())
    };
    let has_crashed =
        case.is_command() && matches!(observation.end, End::Exited(1..)) && has_traceback();
    Ok(Run { has_crashed, ..observation.into() })
}
