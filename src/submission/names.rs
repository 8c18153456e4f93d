//! Tells which problem a file's or a folder's name means.

use std::collections::BTreeMap;
use std::path::Path;

/// Each problem's id and its aliases.
pub type Names = BTreeMap<String, Vec<String>>;

#[derive(Debug, PartialEq)]
pub struct Match<'a> {
    pub problem: &'a str,
    /// The number that a browser or a platform gave a later copy; 0 for the first.
    pub copy: u32,
}

/// A name as it stands wins over one with a copy's mark taken off, since `hw-1` may be an id.
pub fn problem_named<'a>(names: &'a Names, mut name: &str) -> Option<Match<'a>> {
    let mut copy = 0;
    loop {
        let spellings: [fn(&str) -> String; 3] = [str::to_owned, str::to_lowercase, squashed];
        let find = |spell: &fn(&str) -> String| {
            names.iter().find(|(id, aliases)| {
                aliases.iter().chain([*id]).any(|known| spell(known) == spell(name))
            })
        };
        if let Some((problem, _)) = spellings.iter().find_map(find) {
            return Some(Match { problem, copy });
        }
        let (shorter, number) = without_copy_mark(name).or_else(|| numbered(name, ['-', '_']))?;
        (name, copy) = (shorter, copy.max(number));
    }
}

/// A file's name less its extension, and less a `.txt` that an editor added after that.
pub fn stem(path: &Path) -> String {
    let stem = Path::new(path.file_stem().unwrap_or_default());
    let is_txt = crate::text::has_extension(path, "txt");
    if is_txt { stem.file_stem().unwrap_or_default() } else { stem.as_os_str() }
        .to_string_lossy()
        .into_owned()
}

/// Takes off ` (1)`, ` - Copy` or ` copy 2`.
pub fn without_copy_mark(name: &str) -> Option<(&str, u32)> {
    if let Some(open) = name.strip_suffix(')') {
        return numbered(open, ['(']);
    }
    let (rest, number) = numbered(name, [' ']).unwrap_or((name, 1));
    let (rest, word) = rest.rsplit_once(' ')?;
    word.eq_ignore_ascii_case("copy").then(|| (rest.trim_end_matches([' ', '-']), number))
}

fn numbered<const N: usize>(name: &str, separators: [char; N]) -> Option<(&str, u32)> {
    let (rest, number) = name.rsplit_once(separators)?;
    Some((rest.trim_end(), number.parse().ok()?))
}

/// `TwoSum`, `two_sum` and `two-sum` are one name, since Java allows only the first two.
fn squashed(name: &str) -> String {
    name.chars().filter(|letter| !" _-".contains(*letter)).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_as_students_write_them() {
        let names = [
            ("sum", vec!["add".to_owned()]),
            ("two-sum", vec![]),
            ("hw", vec![]),
            ("hw-1", vec![]),
        ];
        let names: Names =
            names.into_iter().map(|(id, aliases)| (id.to_owned(), aliases)).collect();
        let cases = [
            ("SUM", Some(("sum", 0))),
            ("Sum (1)", Some(("sum", 1))),
            ("sum-2 (1)", Some(("sum", 2))),
            ("sum - Copy", Some(("sum", 1))),
            ("add_3", Some(("sum", 3))),
            ("TwoSum", Some(("two-sum", 0))),
            ("hw-1", Some(("hw-1", 0))),
            ("hw-1-1", Some(("hw-1", 1))),
            ("summary", None),
            ("sum2", None),
        ];
        for (name, wanted) in cases {
            assert_eq!(
                problem_named(&names, name).map(|found| (found.problem, found.copy)),
                wanted,
                "{name}"
            );
        }
    }
}
