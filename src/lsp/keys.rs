//! Completion and hover for the keys of a settings file, which is seldom valid while it is typed.

use gen_lsp_types::{CompletionItem, CompletionItemKind};

use crate::document::Setting;

/// Where the end of some TOML stands.
#[derive(Debug, PartialEq)]
struct Spot {
    /// The keys of the tables around it.
    path: Vec<String>,
    /// The key whose value is being written, if any.
    value_of: Option<String>,
}

/// `None` inside a string or a comment.
fn spot(before: &str) -> Option<Spot> {
    let mut header: Vec<String> = Vec::new();
    // The dotted key that opened each bracket, and the one being written.
    let (mut open, mut key): (Vec<Vec<String>>, _) = (Vec::new(), vec![String::new()]);
    let (mut in_value, mut in_header) = (false, false);
    let mut rest = before;
    while let Some(letter) = rest.chars().next() {
        let mut length = letter.len_utf8();
        match letter {
            '#' => length = rest.find('\n')?,
            '"' | '\'' => {
                let quote = ["\"\"\"", "'''"]
                    .into_iter()
                    .find(|triple| rest.starts_with(triple))
                    .unwrap_or(&rest[..1]);
                let inside = &rest[quote.len()..];
                let is_end = |end: &usize| letter == '\'' || !inside[..*end].ends_with('\\');
                let end = inside.match_indices(quote).map(|(end, _)| end).find(is_end)?;
                length = end + 2 * quote.len();
                if !in_value {
                    key.last_mut()?.push_str(&inside[..end]);
                }
            }
            '[' if !in_value && open.is_empty() => (in_header, header) = (true, Vec::new()),
            ']' if in_header => {
                (in_header, header) = (false, std::mem::replace(&mut key, vec![String::new()]))
            }
            '{' | '[' => {
                open.push(std::mem::replace(&mut key, vec![String::new()]));
                in_value = letter == '[';
            }
            '}' | ']' => (key, in_value) = (open.pop().unwrap_or(key), true),
            '\n' if open.is_empty() => {
                (key, in_value, in_header) = (vec![String::new()], false, false)
            }
            ',' if key != [""] => (key, in_value) = (vec![String::new()], false),
            '=' => in_value = true,
            '.' if !in_value => key.push(String::new()),
            _ if !in_value && !letter.is_whitespace() => key.last_mut()?.push(letter),
            _ => {}
        }
        rest = &rest[length..];
    }
    let last = key.pop();
    let path = header
        .into_iter()
        .chain(open.into_iter().flatten())
        .chain(key)
        .filter(|step| !step.is_empty())
        .collect();
    Some(Spot { path, value_of: if in_value { last } else { None } })
}

pub fn complete(file: &Setting, text: &str, offset: usize) -> Vec<CompletionItem> {
    let Some(Spot { path, value_of }) = spot(&text[..offset]) else { return Vec::new() };
    let keys = file.shape.keys_at(&path);
    let item = |label, kind| CompletionItem { label, kind: Some(kind), ..Default::default() };
    match value_of {
        None => keys
            .iter()
            .map(|key| CompletionItem {
                documentation: Some(key.meaning.to_owned().into()),
                ..item(key.name.to_owned(), CompletionItemKind::Property)
            })
            .collect(),
        Some(name) => {
            let choices =
                keys.iter().filter(|key| key.name == name).flat_map(|key| key.shape.choices());
            choices.map(|choice| item(choice, CompletionItemKind::EnumMember)).collect()
        }
    }
}

pub fn key_at(file: &Setting, text: &str, offset: usize) -> Option<Setting> {
    let is_border = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let start = text[..offset].trim_end_matches(|letter| !is_border(letter)).len();
    let word = text[start..].split(is_border).next()?;
    let spot = spot(&text[..start]).filter(|spot| spot.value_of.is_none())?;
    file.shape.keys_at(&spot.path).into_iter().find(|key| key.name == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_the_table_in_unfinished_toml() {
        let cases = [
            ("ti", Some(("", None))),
            ("title = 'a = {' # [x]\ncompare = ", Some(("", Some("compare")))),
            ("[input]\nlayout = '''\n[n]\n'''\n", Some(("input", None))),
            ("[input]\nlayout = '''\nn ", None),
            (
                "[input.values]\ng = { grid = ['r', 'c'], weight = { min = 0.5, ",
                Some(("input.values.g.weight", None)),
            ),
            (
                "[input.values]\n\"é\" = { weight = { min = 0 }, as = ",
                Some(("input.values.é", Some("as"))),
            ),
            ("[[groups]]\nlimits.n.", Some(("groups.limits.n", None))),
            ("groups = [{ name = 'a' }, { po", Some(("groups", None))),
            ("[input]\n[inp", Some(("", None))),
        ];
        for (before, wanted) in cases {
            let found = spot(before).map(|spot| (spot.path.join("."), spot.value_of));
            assert_eq!(
                found.as_ref().map(|(path, key)| (path.as_str(), key.as_deref())),
                wanted,
                "{before}"
            );
        }
    }
}
