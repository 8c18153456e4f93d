//! JSON that is safe to print.

use std::io::{self, Write};

use serde::Serialize;

pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(NoControls(&mut *out), value)?;
    writeln!(out)
}

/// JSON must escape only the first 32 controls, but a terminal also obeys the other 33.
struct NoControls<W>(W);

impl<W: Write> Write for NoControls<W> {
    /// The serializer never splits a character between two writes.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_high_control = |letter: char| letter >= '\x7F' && letter.is_control();
        for piece in String::from_utf8_lossy(bytes).split_inclusive(is_high_control) {
            match piece.char_indices().next_back().filter(|(_, last)| is_high_control(*last)) {
                Some((end, control)) => {
                    write!(self.0, "{}\\u{:04x}", &piece[..end], u32::from(control))?
                }
                None => self.0.write_all(piece.as_bytes())?,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
