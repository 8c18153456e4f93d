//! Makes a case of declared arguments and files. All that is expected comes from the reference.

use std::sync::Arc;

use super::Suite;
use crate::case::{Case, Expected, Given};
use crate::harness::Run;
use crate::input::Format;
use crate::language::JudgeError;
use crate::problem::{MAX_ARGUMENT_BYTES, MAX_FILE_BYTES};
use crate::sandbox::{Blob, End, Files};

impl Suite {
    /// `None` if no program can be given that much.
    pub(super) fn make_command(
        &self,
        format: &Format,
        text: Blob,
        group: usize,
    ) -> Result<Option<Case>, JudgeError> {
        let command = format.split(str::from_utf8(&text).expect("a valid input is text"));
        let files = command.files.iter().map(|&(name, content)| (name.to_owned(), content.into()));
        let given = Given {
            stdin: command.stdin.as_bytes().to_vec().into(),
            arguments: command.arguments.iter().map(|&word| word.to_owned()).collect(),
            files: Arc::new(files.collect()),
        };
        if given.arguments.iter().map(|word| word.len() + 1).sum::<usize>() > MAX_ARGUMENT_BYTES
            || given.files.bytes() as u64 > MAX_FILE_BYTES
            || self.harness.objection(&given.stdin).is_some()
        {
            return Ok(None);
        }

        let expected = Expected { files: Some(Arc::default()), ..Expected::default() };
        let mut case = Case { given, expected, group, is_named: false, declared: Some(text) };
        let (reference, allowance) = (self.require_reference()?, self.reference_allowance());
        let run = reference
            .with_executor(|executor| self.harness.run_reference(executor, &case, allowance))?;
        case.expected.exit = match run.end {
            End::Exited(0) => None,
            End::Exited(exit) if !run.has_crashed => Some(exit),
            _ => {
                let how = allowance.describe(&run.observation, &reference.source.language);
                return Err(JudgeError(how).during("the reference failed"));
            }
        };
        case.expected.files = self.written_in(&run, &case.given);
        case.expected.stdout = run.answer;
        Ok(Some(case))
    }

    /// The files that a run made or changed, less those that a runtime keeps in its home.
    pub(super) fn written_in(&self, run: &Run, given: &Given) -> Option<Arc<Files>> {
        let before = |name: &str| given.files.get(name).or(self.problem.data.get(name));
        let is_written = |(name, content): &(&str, &[u8])| {
            !name.starts_with('.') && before(name) != Some(content)
        };
        let written = run.observation.handed_back.iter().filter(is_written);
        let written: Files =
            written.map(|(name, content)| (name.to_owned(), content.to_vec())).collect();
        if written.is_empty() { None } else { Some(Arc::new(written)) }
    }
}
