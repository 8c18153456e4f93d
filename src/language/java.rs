//! Finds the names that Java insists on: a file is named after its public class, and a program
//! is started by the full name of the class that has `main`.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Debug, Default, PartialEq)]
pub struct Names {
    pub public_class: Option<String>,
    pub main_class: Option<String>,
}

/// Comments and literals are matched too, so that what is in them is passed over.
static TOKENS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w$]+|[{}();.]"#,
    )
    .expect("a valid pattern")
});

pub fn names(source: &str) -> Names {
    let tokens: Vec<&str> = TOKENS
        .find_iter(source)
        .map(|token| token.as_str())
        .filter(|token| !token.starts_with('/'))
        .collect();
    let mut public_class: Option<String> = None;
    let (mut package, mut mains) = (String::new(), Vec::new());
    // One entry for each open brace: the class that it is the body of, if any.
    let mut open: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for (index, &token) in tokens.iter().enumerate() {
        let (previous, next) =
            (index.checked_sub(1).map(|index| tokens[index]), tokens.get(index + 1).copied());
        match token {
            "package" if open.is_empty() => {
                package = tokens[index + 1..]
                    .iter()
                    .take_while(|token| **token != ";")
                    .copied()
                    .collect::<String>()
                    + "."
            }
            "public" if open.is_empty() => is_public = true,
            "class" | "interface" | "enum" | "record"
                if previous != Some(".") && declared.is_none() =>
            {
                declared = next;
                if std::mem::take(&mut is_public) && public_class.is_none() {
                    public_class = next.map(str::to_owned);
                }
            }
            ";" => declared = None,
            "{" => open.push(declared.take()),
            "}" => drop(open.pop()),
            "main" if previous == Some("void") && next == Some("(") => {
                let takes_arguments = tokens[index..]
                    .iter()
                    .take_while(|token| **token != ")")
                    .any(|token| *token == "String");
                let path = open
                    .iter()
                    .copied()
                    .collect::<Option<Vec<&str>>>()
                    .filter(|path| !path.is_empty());
                mains.extend(path.map(|path| (!takes_arguments, path.join("$"))));
            }
            _ => {}
        }
    }
    let rank = |(odd, class): &(bool, String)| {
        (*odd, Some(class) != public_class.as_ref(), class != "Main", class.contains('$'))
    };
    let main_class = mains.into_iter().min_by_key(rank).map(|(_, class)| package + &class);
    Names { public_class, main_class }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_main_wherever_it_is() {
        let main = "public static void main(String[] a) {}";
        let cases = [
            (
                format!("package hw1.a; public class Sum {{ {main} }}"),
                Some("Sum"),
                Some("hw1.a.Sum"),
            ),
            (
                format!(
                    "class Helper {{ char c = '}}'; }} class Go {{ Object o = Go.class; {main} }}"
                ),
                None,
                Some("Go"),
            ),
            (
                format!(
                    "// public class Old\npublic final class A {{ static class B {{ {main} }} }}"
                ),
                Some("A"),
                Some("A$B"),
            ),
            (
                format!("class Test {{ {main} }} public class Real {{ {main} }}"),
                Some("Real"),
                Some("Real"),
            ),
            (format!("public class A {{ String s = \"{main}\"; /* {main} */ }}"), Some("A"), None),
        ];
        for (source, public_class, main_class) in cases {
            let found = names(&source);
            assert_eq!(
                (found.public_class.as_deref(), found.main_class.as_deref()),
                (public_class, main_class),
                "{source}"
            );
        }
    }
}
