//! Reads the Test Anything Protocol.

use std::sync::LazyLock;

use regex::Regex;

use super::{Outcome, Report};

/// Subtests are indented, and their parent has a line of its own.
static TEST_POINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<not>not )?ok(?:\s+(?<number>\d+))?(?:\s+-)?(?:\s+(?<rest>.*))?$")
        .expect("a valid pattern")
});
static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)(?:^|\s)#\s*(?:skip|todo)").expect("a valid pattern"));

const MAX_MESSAGE_BYTES: usize = 1000;

pub fn read(text: &str) -> Vec<Report> {
    let mut reports: Vec<Report> = Vec::new();
    for line in text.lines().map(str::trim_end).take_while(|line| !line.starts_with("Bail out!")) {
        if let Some(point) = TEST_POINT.captures(line) {
            let rest = point.name("rest").map_or("", |rest| rest.as_str());
            let directive = DIRECTIVE.find(rest);
            let description = rest[..directive.map_or(rest.len(), |found| found.start())].trim();
            let id = match (description, point.name("number")) {
                ("", Some(number)) => number.as_str().to_owned(),
                ("", None) => (reports.len() + 1).to_string(),
                _ => description.replace("\\#", "#"),
            };
            let outcome = match (directive, point.name("not")) {
                (Some(_), _) => Outcome::Skipped,
                (None, Some(_)) => Outcome::Failed,
                (None, None) => Outcome::Passed,
            };
            reports.push(Report { id, outcome, ..Report::default() });
        } else if let Some(Report { outcome: Outcome::Failed, message, .. }) = reports.last_mut()
            && line.starts_with(['#', ' '])
            && message.len() < MAX_MESSAGE_BYTES
        {
            // Comments and a block of YAML say why it failed.
            let said = line.trim_start_matches(['#', ' ']);
            if !["", "---", "..."].contains(&said) {
                *message += &format!("{said}\n");
            }
        }
    }
    reports
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn test_points_are_read_with_their_directives_and_reasons() {
        let text = "TAP version 14\r\n1..6\r\nok 1 - adds\r\nokay, so\n    ok 1 - inner\nnot ok 2 subtracts\n\
            # got 4\nok 3 # SKIP no disk\nnot ok 4 - later # todo\nok\nBail out!\nok 6\n";
        let reports = read(text);
        let found = Vec::from_iter(reports.iter().map(|report| (&*report.id, report.outcome)));
        let expected = [
            ("adds", Outcome::Passed),
            ("subtracts", Outcome::Failed),
            ("3", Outcome::Skipped),
            ("later", Outcome::Skipped),
            ("5", Outcome::Passed),
        ];
        assert_eq!(found, expected);
        assert_eq!(reports[1].message, "got 4\n");
    }
}
