//! Reads reports in JUnit's XML.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{Outcome, Report};

/// A report that breaks off gives the tests that it finished. Several may follow each other.
pub fn read(text: &str) -> Vec<Report> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut reports, mut open, mut wants_text) = (Vec::new(), None, false);
    while let Ok(event) = reader.read_event() {
        match (event, &mut open) {
            (Event::Eof, _) => break,
            (Event::Start(tag), _) if tag.name().as_ref() == b"testcase" => {
                open = Some(test_case(&tag));
            }
            (Event::Start(tag), Some(report)) => {
                let outcome = match tag.name().as_ref() {
                    b"failure" => Outcome::Failed,
                    b"error" => Outcome::Raised,
                    b"skipped" => Outcome::Skipped,
                    _ => continue,
                };
                if outcome > report.outcome {
                    (report.outcome, report.message) = (outcome, attribute(&tag, "message"));
                    wants_text = report.message.is_empty();
                }
            }
            (Event::Text(text), Some(report)) if wants_text => {
                report.message += &text.decode().unwrap_or_default();
            }
            (Event::CData(text), Some(report)) if wants_text => {
                report.message += &text.decode().unwrap_or_default();
            }
            (Event::GeneralRef(name), Some(report)) if wants_text => {
                let written = format!("&{};", name.decode().unwrap_or_default());
                report.message += &quick_xml::escape::unescape(&written).unwrap_or_default();
            }
            (Event::End(tag), _) => {
                wants_text = false;
                if tag.name().as_ref() == b"testcase" {
                    reports.extend(open.take());
                }
            }
            _ => {}
        }
    }
    reports
}

fn test_case(tag: &BytesStart) -> Report {
    let (class, name) = (attribute(tag, "classname"), attribute(tag, "name"));
    // GoogleTest says so of a test that is disabled.
    let has_run = attribute(tag, "status") != "notrun";
    Report {
        id: if class.is_empty() || class == name { name } else { format!("{class}.{name}") },
        outcome: if has_run { Outcome::Passed } else { Outcome::Skipped },
        ..Report::default()
    }
}

fn attribute(tag: &BytesStart, name: &str) -> String {
    let value = || {
        let written = tag.try_get_attribute(name).ok()??.value;
        Some(quick_xml::escape::unescape(str::from_utf8(&written).ok()?).ok()?.into_owned())
    };
    value().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_case_counts_only_once_it_is_closed() {
        let text = r#"<testsuites><testsuite><testcase classname="A" name="a"/>
            <testcase name="b &amp; c"><failure>1 &lt; <![CDATA[2]]></failure><system-out>x</system-out></testcase>
            <testcase name="d"><error message="boom">trace</error></testcase>
            <testcase name="e"><skipped/></testcase><testcase name="f">"#;
        let reports = read(text);
        let found = reports.iter().map(|report| (&*report.id, report.outcome, &*report.message));
        let expected = [
            ("A.a", Outcome::Passed, ""),
            ("b & c", Outcome::Failed, "1 < 2"),
            ("d", Outcome::Raised, "boom"),
            ("e", Outcome::Skipped, ""),
        ];
        assert_eq!(Vec::from_iter(found), expected);
    }
}
