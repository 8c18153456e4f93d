//! Canvas: files named `NAME[_LATE]_USERID_ATTACHMENTID_ORIGINAL`.

use std::sync::LazyLock;

use regex::Regex;

use super::{Entry, Reading, Upload};
use crate::problem::Course;
use crate::submission::names::{self, problem_named};
use crate::submission::{Receipt, Student};
use crate::text::{self, MIB};

/// Canvas adds a number or a UUID to a name that the student has used before.
static REPEATED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+)-(?:\d{1,3}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\.[^-]+)?$")
        .expect("a valid pattern")
});

pub fn read(course: &Course, entries: &[Entry]) -> Reading {
    let files = entries.iter().filter(|entry| !entry.is_folder);
    let mut uploads: Vec<Upload> = files.filter_map(upload).collect();
    for own in uploads.chunk_by_mut(|a, b| a.account == b.account) {
        for index in 0..own.len() {
            let name = &own[index].name;
            let is_id = problem_named(&course.names, &names::stem(name.as_ref()))
                .is_some_and(|found| found.copy == 0);
            let mentions = |other: &Upload| {
                other.name != *name
                    && text::read_text(&other.path, MIB).unwrap_or_default().contains(name)
            };
            if REPEATED.is_match(name) && !is_id && !own.iter().any(mentions) {
                own[index].name = REPEATED.replace(name, "$1$2").into_owned();
            }
        }
    }
    Reading { uploads, ..Reading::default() }
}

fn upload(entry: &Entry) -> Option<Upload> {
    let mut parts: Vec<&str> = entry.name.split('_').collect();
    let is_late_mark = |part: &str| part.eq_ignore_ascii_case("late");
    let mut marked_late = parts.starts_with(&["LATE", "anon"]);
    parts.drain(..usize::from(marked_late));
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_user = |at: usize| is_number(parts[at]) || (at == 1 && parts[0] == "anon");
    let is_pair = |at: usize| at + 2 < parts.len() && is_user(at) && is_number(parts[at + 1]);
    // The first pair counts, so that no student's own file name can pose as another's id. Only a
    // short number that ends a name, before two long ones, is passed over.
    let is_long = |at: usize| parts[at].len() > 3 && !parts[at].starts_with('0');
    let ends_name = |at: usize| {
        !is_long(at)
            && !is_late_mark(parts[at - 1])
            && parts[0] != "anon"
            && is_pair(at + 1)
            && is_long(at + 1)
            && is_long(at + 2)
    };
    let with_attachment = (1..parts.len()).find(|&at| is_pair(at) && !ends_name(at));
    let typed_in = || {
        let is_page = ["text.html", "link.html"].contains(parts.last()?);
        parts.len().checked_sub(2).filter(|&at| is_page && at > 0 && is_user(at))
    };
    let at = with_attachment.or_else(typed_in)?;
    let attachment = with_attachment.map(|at| parts[at + 1]);
    let has_mark = at > 1 && is_late_mark(parts[at - 1]);
    marked_late |= has_mark;
    let (name, id) = (parts[..at - usize::from(has_mark)].join("_"), parts[at]);
    let student = Student {
        key: if name == "anon" { format!("anon_{id}") } else { name.clone() },
        id: Some(id.to_owned()),
        // Canvas takes the first two numbers for the ids.
        feedback_name: attachment
            .map(|file| format!("{}_{id}_{file}_feedback.txt", name.replace('_', ""))),
        name: Some(name.clone()),
        email: None,
        repository: None,
    };
    let serial = attachment.and_then(|id| id.parse().ok()).unwrap_or(0);
    Some(Upload {
        student,
        account: format!("{id} {name}"),
        receipt: Receipt { marked_late, serial, ..Receipt::default() },
        path: entry.path.clone(),
        name: parts[at + 1 + usize::from(attachment.is_some())..].join("_"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ids_are_told_from_other_numbers() {
        let cases = [
            ("s001_4711_90210_sum.py", "s001", "4711", false, "sum.py"),
            ("s_2_LATE_4711_90210_two_sum.py", "s_2", "4711", true, "two_sum.py"),
            ("s_3_4711_90210_1_2_sum.py", "s_3", "4711", false, "1_2_sum.py"),
            ("s004_late_7_8_9_sum.py", "s004", "7", true, "9_sum.py"),
            ("LATE_anon_aB3xZ_90210_sum.py", "anon_aB3xZ", "aB3xZ", true, "sum.py"),
            (
                "s006_4711_90210_20261005_120000_sum.py",
                "s006",
                "4711",
                false,
                "20261005_120000_sum.py",
            ),
            (
                "s007_12_34_x_LATE_4711_99999_sum.py",
                "s007",
                "12",
                false,
                "x_LATE_4711_99999_sum.py",
            ),
            ("s005_4711_text.html", "s005", "4711", false, "text.html"),
        ];
        let read =
            |name: &str| upload(&Entry { path: name.into(), name: name.into(), is_folder: false });
        for (file, key, id, is_late, own) in cases {
            let Upload { student, receipt, name, .. } = read(file).unwrap();
            assert_eq!(
                (&*student.key, student.id.as_deref().unwrap(), receipt.marked_late, &*name),
                (key, id, is_late, own)
            );
        }
        assert!(["sum_1.py", "1_2_sum.py", "_", "LATE_anon"].map(read).iter().all(Option::is_none));
    }
}
