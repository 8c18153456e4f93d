//! Splits an output at the moments when its program waited, and tells its prompts from its answers.
//! Only the end of what comes before a wait can be a prompt.

use crate::compare::{Comparison, Unit};
use crate::sandbox::Wait;

pub struct Dialogue<'a> {
    /// What was printed before each wait, and how much had been typed by then.
    turns: Vec<(&'a [u8], usize)>,
    /// What was printed after the last.
    ending: &'a [u8],
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn words(text: &[u8]) -> Vec<&[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect()
}

fn is_blank(text: &[u8]) -> bool {
    text.trim_ascii().is_empty()
}

/// Up to and with its last line end.
fn whole_lines(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)]
}

/// Many programs leave a line free after what was typed.
fn after_blank_lines(text: &[u8]) -> &[u8] {
    let blanks = &text[..text.len() - text.trim_ascii_start().len()];
    &text[whole_lines(blanks).len()..]
}

impl<'a> Dialogue<'a> {
    pub fn new(stdout: &'a [u8], waits: &[Wait]) -> Self {
        let (mut turns, mut start) = (Vec::new(), 0);
        // An output that passed its limit is kept only in part.
        for wait in waits.iter().filter(|wait| wait.printed <= stdout.len()) {
            turns.push((&stdout[start..wait.printed], wait.typed));
            start = wait.printed;
        }
        Self { turns, ending: &stdout[start..] }
    }

    /// What it printed before it had any input. That cannot be an answer, so it shows how it prompts.
    fn first_prompt(&self) -> Option<&'a [u8]> {
        self.turns.first().filter(|(_, typed)| *typed == 0).map(|(text, _)| *text)
    }

    /// The output without its prompts, going by the way in which the program first prompted.
    pub fn likely_answer(&self) -> Vec<u8> {
        let Some(first) = self.first_prompt() else {
            return self
                .turns
                .iter()
                .map(|(text, _)| *text)
                .chain([self.ending])
                .collect::<Vec<_>>()
                .concat();
        };
        let mut answer = Vec::new();
        for (text, _) in &self.turns {
            let kept = match text.strip_suffix(first) {
                Some(before) if before.is_empty() || before.ends_with(b"\n") => before,
                // Its prompts have a line of their own.
                _ if first.ends_with(b"\n") && text.ends_with(b"\n") => {
                    whole_lines(&text[..text.len() - 1])
                }
                _ => whole_lines(text),
            };
            answer.extend(after_blank_lines(kept));
        }
        answer.extend(after_blank_lines(self.ending));
        answer
    }

    /// Keeps the lines before each wait for as long as they go on as `expected` does, and all that
    /// follows the last wait. With `may_greet`, even what precedes the first input may be expected.
    pub fn answer_like(
        &self,
        expected: &[u8],
        comparison: &Comparison,
        may_greet: bool,
    ) -> Vec<u8> {
        let mut answer = Vec::new();
        let by_words = comparison.unit == Unit::Tokens;
        let wanted: Vec<&[u8]> = if by_words {
            words(expected)
        } else {
            lines(expected).map(<[u8]>::trim_ascii_end).collect()
        };
        let mut wanted = &wanted[..];
        for &(text, typed) in &self.turns {
            let (before, mut kept) = (answer.len(), 0);
            for line in lines(text) {
                let got = if by_words { words(line) } else { vec![line.trim_ascii_end()] };
                let agree = |(wanted, got): (&&[u8], &&[u8])| comparison.agree(wanted, got);
                if got.len() <= wanted.len()
                    && wanted.iter().zip(&got).all(agree)
                    && (typed > 0 || may_greet)
                {
                    wanted = &wanted[got.len()..];
                    answer.extend(line.strip_suffix(b"\n").unwrap_or(line));
                    answer.push(b'\n');
                } else if !is_blank(line) {
                    break;
                }
                kept += line.len();
            }
            // In a program that did not ask for its first input, a line after an answer is more answer.
            if self.first_prompt().is_none() && answer.len() > before {
                answer.extend(whole_lines(&text[kept..]));
            }
        }
        let wants_blank = wanted.first().is_some_and(|line| line.is_empty());
        answer.extend(if wants_blank || self.turns.is_empty() {
            self.ending
        } else {
            after_blank_lines(self.ending)
        });
        answer
    }

    pub fn screen(&self, stdin: &[u8]) -> Vec<u8> {
        let (mut screen, mut shown) = (Vec::new(), 0);
        for &(text, typed) in self.turns.iter().chain(&[(self.ending, stdin.len())]) {
            screen.extend(&stdin[shown..typed]);
            screen.extend(text);
            shown = typed;
        }
        screen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each `|` is a wait, after which one byte is typed.
    fn with_dialogue(marked: &str, read: impl Fn(&Dialogue) -> Vec<u8>) -> String {
        let wait = |(typed, (at, _)): (usize, (usize, &str))| Wait { printed: at - typed, typed };
        let mut waits = Vec::from_iter(marked.match_indices('|').enumerate().map(wait));
        waits.dedup_by_key(|wait| wait.printed);
        waits.retain(|wait| wait.printed > 0);
        String::from_utf8(read(&Dialogue::new(marked.replace('|', "").as_bytes(), &waits))).unwrap()
    }

    #[test]
    fn the_first_prompt_shows_what_the_others_are_like() {
        for marked in [
            "|1\n|2\n",
            "a: |1\nb: |2\n",
            "Give a\n|1\nGive b\n|2\n",
            "Hello\n\na? |\n1\nb? |\n2\n",
            "1) add\n2) quit\n> |1\n1) add\n2) quit\n> |2\n1) add\n2) quit\n> |",
        ] {
            assert_eq!(
                with_dialogue(marked, |dialogue| dialogue.likely_answer()),
                "1\n2\n",
                "{marked:?}"
            );
        }
    }

    #[test]
    fn a_prompt_may_be_anything_but_an_answer_must_be_right() {
        for (marked, is_right) in [
            ("a: |That is no number.\nTry again.\na: |1\nb: |2\n", true),
            ("|Once more, please\n|1\n|2\n", true),
            ("a: |1\n\nAgain?\n|2|", true),
            ("a: |1\nb: |2\nPress Enter to leave\n|", true),
            ("a: |7\nb: |2\n", false),
            ("a: |1\nb: |2\n3\n", false),
            ("a: |1\nb: |The answer is 2\n", false),
            ("|1\ndebug\n|2\n", false),
            ("1\n|2\n", false),
        ] {
            let answer = with_dialogue(marked, |dialogue| {
                dialogue.answer_like(b"1\n2\n", &Comparison::default(), false)
            });
            assert_eq!(answer == "1\n2\n", is_right, "{marked:?} gives {answer:?}");
        }
    }

    #[test]
    fn the_screen_has_the_input_where_it_was_typed() {
        assert_eq!(with_dialogue("a: |b: |=\n", |dialogue| dialogue.screen(b"xy")), "a: xb: y=\n");
    }
}
