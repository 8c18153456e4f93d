//! Turns a file in any common encoding and line ending into UTF-8 with `\n`.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::show_size;

/// Reads a regular file, refusing one larger than `limit` before reading it.
pub fn read_limited(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    // Checked before opening, since opening a named pipe would block.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > limit {
        let message = format!("larger than the limit of {}", show_size(limit));
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// As [`read_limited`], and then [`decode`].
pub fn read_text(path: &Path, limit: u64) -> io::Result<String> {
    read_limited(path, limit).map(|bytes| decode(&bytes))
}

pub fn strip_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)
}

/// Decodes a source or a configuration file. Lines keep their numbers.
pub fn decode(bytes: &[u8]) -> String {
    let text = to_utf8(bytes);
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    if text.contains('\r') {
        // `\r\r\n` is a CRLF file that went through a second conversion.
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.to_owned()
    }
}

/// Cleans a test's input or answer: UTF-8, `\n` line ends and a final newline.
pub fn tidy_data(bytes: Vec<u8>) -> Vec<u8> {
    let already_clean = bytes.is_ascii() && !bytes.iter().any(|byte| b"\r\0\x1A".contains(byte));
    let mut bytes = if already_clean { bytes } else { decode(&bytes).into_bytes() };
    if bytes.last().is_some_and(|&last| last != b'\n') {
        bytes.push(b'\n');
    }
    bytes
}

fn to_utf8(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    if let Some(encoding) = encoding.or_else(|| unmarked_utf16(bytes)) {
        return encoding.decode(bytes).0;
    }
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.into();
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny).decode(bytes).0
}

/// Mostly-ASCII text in UTF-16 has a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(512)];
    let mostly = |test: fn(&[u8]) -> bool| {
        head.chunks_exact(2).filter(|pair| test(pair)).count() * 4 > head.len()
    };
    if mostly(|pair| pair[0] != 0 && pair[1] == 0) {
        Some(UTF_16LE)
    } else if mostly(|pair| pair[0] == 0 && pair[1] != 0) {
        Some(UTF_16BE)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let clean = "// 计算两个整数的和并输出结果\nint x;\n";
        let windows = clean.replace('\n', "\r\n");
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [
            [b"\xEF\xBB\xBF", windows.as_bytes()].concat(),
            [b"\xFF\xFE", &little[..]].concat(),
            clean.replace('\n', "\r").into_bytes(),
            encoding_rs::GBK.encode(&windows).0.into_owned(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), clean);
        }
        assert_eq!(decode(b"# caf\xE9 cr\xE8me\r\n"), "# café crème\n");
        assert_eq!(decode(b"1\0 \x002\0\n\0"), "1 2\n");
        assert_eq!(decode(b"\x001\0 \x002\0\n"), "1 2\n");
    }

    #[test]
    fn data_gains_a_final_newline_unless_it_is_empty() {
        assert_eq!(tidy_data(b"1 2\r\n3".to_vec()), b"1 2\n3\n");
        assert_eq!(tidy_data(Vec::new()), b"");
    }
}
