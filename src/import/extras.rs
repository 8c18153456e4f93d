//! Files that may lie beside the tests in a package of any kind.

use super::draft::{Draft, Outcome};
use crate::document::BadFile;

pub fn statement(draft: &mut Draft) -> Outcome {
    if let Some(file) =
        draft.find(&["statement.md", "problem.md", "README.md", "statement.txt", "problem.txt"])
    {
        draft.copy(&file, "statement.md")?;
    }
    for name in ["problem.pdf", "problem.html", "statement.pdf"] {
        draft.copy(&draft.package.join(name), &format!("statement/{name}"))?;
    }
    Ok(())
}

/// DOMjudge keeps the time limit in files of its own. `has_validator` is whether the package brings
/// its own output validator.
pub fn domjudge_settings(draft: &mut Draft, has_validator: bool) -> Outcome {
    for (name, prefix) in [("domjudge-problem.ini", ""), (".timelimit", "timelimit = ")] {
        let Some(file) = draft.find(&[name]) else { continue };
        let lines = format!("{prefix}{}", draft.read(&file)?.trim());
        for (key, value) in lines.lines().filter_map(|line| line.split_once('=')) {
            match (key.trim(), value.trim().trim_matches(['\'', '"'])) {
                (_, "") => {}
                ("name", name) => draft.set("title", name),
                ("timelimit", value) => match value.parse() {
                    Ok(seconds @ 0.01..=600.0) => draft.set_seconds(seconds),
                    _ => {
                        let reason = format!(
                            "the time limit must be from 0.01 to 600 seconds, not `{value}`"
                        );
                        return Err(BadFile::whole(&file, reason));
                    }
                },
                (key @ ("special_compare" | "special_run"), value) if !has_validator => {
                    let reason =
                        format!("`{key}` names the program `{value}`, which is not in the package");
                    return Err(BadFile::whole(&file, reason));
                }
                (key, _) => draft.note(format!("{name}: not used: `{key}`")),
            }
        }
    }
    Ok(())
}
