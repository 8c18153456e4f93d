//! Where each cell of a CSV file lies, so that one can be replaced and the others keep their bytes.

use std::ops::Range;

use csv_core::ReadFieldResult;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub struct Field {
    pub text: String,
    /// With its quotes, and without the delimiter or the line's end.
    pub span: Range<usize>,
}

/// The first `most` rows that are not blank lines.
pub fn parse(content: &[u8], delimiter: u8, most: usize) -> Vec<Vec<Field>> {
    let mut reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
    let (mut rows, mut row, mut text) = (Vec::new(), Vec::new(), Vec::new());
    let (mut start, mut at, mut piece) = (0, 0, [0; 256]);
    while rows.len() < most {
        let (result, read, written) = reader.read_field(&content[at..], &mut piece);
        at += read;
        text.extend_from_slice(&piece[..written]);
        let record_end = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
            ReadFieldResult::End => break,
        };
        // Only the last field of a file can end with no byte after it.
        let end = at - usize::from(read > 0);
        start += content[start..end].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        row.push(Field { text: String::from_utf8_lossy(&text).into_owned(), span: start..end });
        text.clear();
        start = at;
        if record_end {
            rows.push(std::mem::take(&mut row));
        }
    }
    rows
}

impl Field {
    /// Whether it opens a quote that takes in what follows. CSV readers never refuse that.
    pub fn has_unclosed_quote(&self, content: &str, delimiter: u8) -> bool {
        let Some(inside) = content[self.span.clone()].strip_prefix('"') else { return false };
        match inside.replace("\"\"", "").split_once('"') {
            None => true,
            Some((quoted, after)) => {
                !after.trim().is_empty() && quoted.contains(['\n', delimiter.into()])
            }
        }
    }
}

/// A file as it was saved.
pub struct Original(pub Vec<u8>);

/// A cell's new text, by its row and column.
pub struct Edit {
    pub row: usize,
    pub column: usize,
    pub text: String,
}

impl Original {
    /// The encoding that its byte-order mark names, and the mark's length.
    fn mark(&self) -> (&'static Encoding, usize) {
        Encoding::for_bom(&self.0).unwrap_or((UTF_8, 0))
    }

    /// False for a legacy encoding, in which only ASCII can be written without a guess.
    pub fn takes_any_letter(&self) -> bool {
        self.mark().1 > 0 || str::from_utf8(&self.0).is_ok()
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        match self.mark().0 {
            encoding if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            encoding if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            _ => text.as_bytes().to_vec(),
        }
    }

    /// One byte for each code unit after the mark. CSV's own signs are ASCII, and stay as they are.
    fn units(&self) -> Vec<u8> {
        let (encoding, mark) = self.mark();
        let body = &self.0[mark..];
        if encoding == UTF_8 {
            return body.to_vec();
        }
        let read = if encoding == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
        let narrow = |pair: &[u8]| u8::try_from(read([pair[0], pair[1]])).unwrap_or(b'?');
        body.chunks_exact(2).map(narrow).collect()
    }

    /// The file with these edits, which are in order and one to a row. `rows` is the file as text;
    /// `None` if its bytes fall into other cells than that does.
    pub fn edited(&self, delimiter: u8, rows: &[Vec<String>], edits: &[Edit]) -> Option<Vec<u8>> {
        let (units, mark, width) = (self.units(), self.mark().1, self.encode(" ").len());
        let fields = parse(&units, delimiter, rows.len());
        if !fields.iter().map(Vec::len).eq(rows.iter().map(Vec::len)) {
            return None;
        }
        let (mut copy, mut copied, separator) = (Vec::new(), 0, char::from(delimiter));
        for edit in edits {
            let row = &fields[edit.row];
            let end = row.last()?.span.end;
            let span = row.get(edit.column).map_or(end..end, |field| field.span.clone());
            let mut text =
                separator.to_string().repeat((edit.column + 1).saturating_sub(row.len()));
            if units[span.clone()].starts_with(b"\"")
                || edit.text.contains([separator, '"', '\r', '\n'])
            {
                text += &format!("\"{}\"", edit.text.replace('"', "\"\""));
            } else {
                text += &edit.text;
            }
            copy.extend_from_slice(&self.0[copied..mark + width * span.start]);
            copy.extend(self.encode(&text));
            copied = mark + width * span.end;
        }
        copy.extend_from_slice(&self.0[copied..]);
        Some(copy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_second_cells(saved: Vec<u8>, text: &str) -> Vec<u8> {
        let content = crate::text::decode(&saved).unwrap();
        let rows: Vec<Vec<String>> = parse(content.as_bytes(), b',', 9)
            .into_iter()
            .map(|row| row.into_iter().map(|field| field.text).collect())
            .collect();
        let edit = |row| Edit { row, column: 1, text: text.to_owned() };
        Original(saved).edited(b',', &rows, &(0..rows.len()).map(edit).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn only_the_edited_cells_change() {
        let cases = [
            ("a,1,\"b\"\r\n\r\nc,,d\n", "7", "a,7,\"b\"\r\n\r\nc,7,d\n"),
            ("\"a\r\nb\",\"\"\rc,1", "7", "\"a\r\nb\",\"7\"\rc,7"),
            ("a\r\r\nb,", "7", "a,7\r\r\nb,7"),
            ("Ċ,1\nĬ😀,2\n", "7,5", "Ċ,\"7,5\"\nĬ😀,\"7,5\"\n"),
        ];
        let savings: [fn(&str) -> Vec<u8>; 4] = [
            |text| text.into(),
            |text| format!("\u{FEFF}{text}").into(),
            |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for (before, text, after) in cases {
            for save in savings {
                assert_eq!(with_second_cells(save(before), text), save(after), "{before:?}");
            }
        }
    }

    #[test]
    fn a_quote_that_takes_in_other_cells_is_found() {
        let cases = [
            ("\"a, b\nc,d\n", true),
            ("\"a, b\nc,\"d, e\"\n", true),
            ("\"a,1,\"b\"\n", true),
            ("\"a\"\"\n", true),
            ("\"a, \"\"b\"\"\nc\" ,d\n", false),
            ("\"a\" b,c\n", false),
            ("a\"b,c\n", false),
        ];
        for (content, is_unclosed) in cases {
            let first = &parse(content.as_bytes(), b',', 1)[0][0];
            assert_eq!(first.has_unclosed_quote(content, b','), is_unclosed, "{content:?}");
        }
    }
}
