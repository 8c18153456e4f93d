//! Names a program that reads or writes a file of its own in place of the test's.

use crate::language::Source;

pub fn redirection_hint(source: &Source) -> Option<String> {
    let found = source.redirections().into_iter().next()?;
    let effect = if found.is_input {
        "read a file in place of standard input"
    } else {
        "write to a file in place of standard output"
    };
    let guard =
        if found.call == "freopen" { ", or put it under `#ifndef ONLINE_JUDGE`" } else { "" };
    Some(format!(
        "`{}` on line {} makes the program {effect}; remove it{guard}",
        found.call, found.line
    ))
}
