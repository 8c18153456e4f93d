//! Declared arguments and files. They stand before standard input in one text, so that rules can
//! join them, and so that they are generated and shrunk together.

use super::format::Format;

/// The line that ends the arguments, and each file. No declared letter is a control character.
pub const END_OF_SECTION: &str = "\u{1e}";

/// A text of a format, taken apart.
#[derive(Debug, PartialEq)]
pub struct Command<'a> {
    pub arguments: Vec<&'a str>,
    /// Each with its name.
    pub files: Vec<(&'a str, &'a str)>,
    pub stdin: &'a str,
}

impl Format {
    /// Whether it declares more than standard input.
    pub fn is_command(&self) -> bool {
        self.has_arguments || !self.files.is_empty()
    }

    /// `text` is valid.
    pub fn split<'a>(&'a self, text: &'a str) -> Command<'a> {
        let mut rest = text;
        let mut next_section = || {
            let (section, after) = rest.split_once(END_OF_SECTION).unwrap_or((rest, ""));
            rest = after.strip_prefix('\n').unwrap_or(after);
            section
        };
        let arguments = if self.has_arguments { next_section() } else { "" };
        let files = self.files.iter().map(|name| (name.as_str(), next_section())).collect();
        Command { arguments: arguments.split_ascii_whitespace().collect(), files, stdin: rest }
    }
}
