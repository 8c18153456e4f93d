//! Names a program that reads or writes a file of its own in place of the test's.

use crate::diagnosis::Diagnosis;
use crate::language::Source;

pub fn redirection_hint(source: &Source) -> Option<Diagnosis> {
    let found = source.redirections().into_iter().next()?;
    Some(Diagnosis::Redirection {
        call: found.call.to_string(),
        line: found.line,
        is_input: found.is_input,
    })
}
