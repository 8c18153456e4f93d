//! A statement's Markdown as HTML that runs nothing and fetches nothing, with formulas as MathML.

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::text::is_web_address;

/// The converter recurses, and no real formula is this long.
const MAX_FORMULA_BYTES: usize = 1000;

pub fn to_html(markdown: &str) -> String {
    let converter =
        LatexToMathML::new(MathCoreConfig::default()).expect("there are no macros to read");
    let formula = |latex: &str, display| {
        let converted = (latex.len() <= MAX_FORMULA_BYTES)
            .then(|| converter.convert_with_local_state(latex, display).ok());
        match converted.flatten() {
            Some(converted) => Event::InlineHtml(converted.mathml.into()),
            None => Event::Code(latex.to_owned().into()),
        }
    };
    let mut open_links = Vec::new();
    let events = Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES)
        .filter_map(|event| match event {
            Event::InlineMath(latex) => Some(formula(&latex, MathDisplay::Inline)),
            Event::DisplayMath(latex) => Some(formula(&latex, MathDisplay::Block)),
            Event::Html(markup) | Event::InlineHtml(markup) => Some(Event::Text(markup)),
            // The description stands in for a picture.
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
            Event::Start(Tag::Link { ref dest_url, .. }) => {
                open_links.push(is_web_address(dest_url));
                is_web_address(dest_url).then_some(event)
            }
            Event::End(TagEnd::Link) => open_links.pop()?.then_some(event),
            event => Some(event),
        });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_formulas_and_web_links_become_markup() {
        let html = super::to_html(
            "$n \\le 10^5$ $\\text{<img src=x>}$ $\\nonsense{<b>}$ <script>1</script> [a](javascript:b) [c](https://example.org) ![d](e.png)",
        );
        assert!(
            html.contains("<msup>") && html.contains("<a href=\"https://example.org\">c</a>"),
            "{html}"
        );
        assert!(
            ["<img", "<b>", "<script", "javascript:", "e.png"]
                .iter()
                .all(|part| !html.contains(part)),
            "{html}"
        );
    }

    #[test]
    fn raw_html_and_command_links_are_text() {
        let cases = [
            ("<div onclick=f()>\n\n", "&lt;div onclick=f()&gt;\n"),
            ("[run](command:x)", "<p>run</p>\n"),
            ("<command:x>", "<p>command:x</p>\n"),
            ("[run]\n\n[run]: command:x", "<p>run</p>\n"),
        ];
        for (markdown, html) in cases {
            assert_eq!(super::to_html(markdown), html);
        }
        assert!(!super::to_html("$\\href{command:x}{y}$").contains("href="));
    }
}
