//! Files that may lie beside the tests in a package of any kind.

use super::draft::{Draft, Outcome};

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

/// DOMjudge keeps the time limit in files of its own.
pub fn domjudge_settings(draft: &mut Draft) -> Outcome {
    let mut lines = String::new();
    if let Some(file) = draft.find(&["domjudge-problem.ini"]) {
        lines = draft.read(&file)?;
    }
    if let Some(file) = draft.find(&[".timelimit"]) {
        lines += &format!("\ntimelimit = {}", draft.read(&file)?);
    }
    for (key, value) in lines.lines().filter_map(|line| line.split_once('=')) {
        match (key.trim(), value.trim().trim_matches(['\'', '"'])) {
            (_, "") => {}
            ("name", name) => draft.set("title", name),
            ("timelimit", seconds) if let Ok(seconds) = seconds.parse() => {
                draft.set_seconds(seconds)
            }
            (key @ ("special_compare" | "special_run" | "timelimit"), value) => {
                draft.note(format!("DOMjudge's setting `{key} = {value}` is not carried over"))
            }
            _ => {}
        }
    }
    Ok(())
}
