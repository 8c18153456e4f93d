//! A statement as Markdown that an editor may show: its HTML, its pictures and every link that
//! does not lead to the web become text.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::text::is_web_address;

pub fn defused(markdown: &str) -> String {
    let code: Vec<Range<usize>> = Parser::new(markdown)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))))
        .map(|(_, range)| range)
        .collect();
    let careful = escape(markdown, &code);
    // Escaping can change what is code, and so can an editor that knows tables.
    let is_inert = |options| !Parser::new_ext(&careful, options).any(|event| is_active(&event));
    if is_inert(Options::empty()) && is_inert(Options::ENABLE_TABLES) {
        return careful;
    }
    escape(markdown, &[])
}

fn is_active(event: &Event) -> bool {
    match event {
        Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => true,
        Event::Start(Tag::Link { dest_url, .. }) => !is_web_address(dest_url),
        _ => false,
    }
}

/// Changes no more than it must, since some editors show the text as it is. `code` is in order.
fn escape(markdown: &str, code: &[Range<usize>]) -> String {
    let (mut escaped, mut last, mut after_backslash) = (String::new(), ' ', false);
    for (at, letter) in markdown.char_indices() {
        let rest = &markdown[at + letter.len_utf8()..];
        let next_code = code.get(code.partition_point(|range| range.end <= at));
        match letter {
            _ if next_code.is_some_and(|range| range.contains(&at)) => escaped.push(letter),
            '<' if !rest.starts_with(char::is_whitespace) && !is_web_address(rest) => {
                if after_backslash {
                    escaped.pop();
                }
                escaped.push_str("&lt;");
            }
            '[' if last == '!' => escaped.push_str("\\["),
            '(' if last == ']' && !is_web_address(rest) => escaped.push_str("\\("),
            // With no definitions, there are no links by reference.
            ':' if last == ']' => escaped.push_str("\\:"),
            _ => escaped.push(letter),
        }
        (last, after_backslash) = (letter, letter == '\\' && !after_backslash);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shown(markdown: &str) -> String {
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, Parser::new(&defused(markdown)));
        html
    }

    #[test]
    fn markup_is_shown_as_it_was_typed() {
        let cases = [
            ("<img src=x onerror=f()>", "&lt;img src=x onerror=f()&gt;"),
            ("[run](command:x.y?1)", "[run](command:x.y?1)"),
            ("[run]( COMMAND:x)", "[run]( COMMAND:x)"),
            ("[run](command&#58;x)", "[run](command:x)"),
            ("<command:x>", "&lt;command:x&gt;"),
            ("[a]: vscode://x\n[a]", "[a]: vscode://x\n[a]"),
            ("![p](https://example.org/p.png)", "![p](https://example.org/p.png)"),
            ("$<b>1</b>$ \\<i>", "$&lt;b&gt;1&lt;/b&gt;$ &lt;i&gt;"),
        ];
        for (markdown, text) in cases {
            assert_eq!(shown(markdown), format!("<p>{text}</p>\n"));
        }
    }

    #[test]
    fn code_formulas_and_web_links_stay_as_they_are() {
        let plain =
            "# T\n\n`vector<int> a[n](0)`, $1 < a[i]$, [w](https://example.org)\n\n```\n<b>\n```\n";
        assert_eq!(defused(plain), plain);
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]
        #[test]
        fn nothing_active_is_left(
            markdown in r"(<b>|<div>|<|>|`|```|\n|\n\n|    |\\|!|\[a\]|\[|\]|\(command:x\)|\(https://a\)|<https://a|: command:x|\|-\||\||a){0,14}"
        ) {
            let defused = defused(&markdown);
            prop_assert!(!Parser::new(&defused).any(|event| is_active(&event)), "{defused}");
        }
    }
}
