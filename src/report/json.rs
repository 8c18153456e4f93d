//! The JSON document of `grade` and `check`. Outside scripts rely on it: fields may be added,
//! never changed or removed.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Number, Value, json};

use crate::grade::Graded;
use crate::sandbox::Isolation;
use crate::text;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    isolation: Isolation,
    seed: u64,
    #[serde(serialize_with = "one_at_a_time")]
    results: &'a [Graded],
    warnings: &'a [String],
}

fn one_at_a_time<S: Serializer>(results: &[Graded], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(results.iter().map(result))
}

fn result(graded: &Graded) -> Value {
    let (judgement, explanation) = (&graded.judgement, &graded.explanation);
    let message = match graded.exhibit().and_then(|exhibit| exhibit.hint.as_ref()) {
        Some(hint) => format!("{}; {hint}", graded.message()),
        None => graded.message().to_owned(),
    };
    let tests = judgement.tests.iter().map(|test| json!({"name": test.name, "verdict": test.verdict, "cpu_ms": test.cpu_ms, "memory_kib": test.memory_kib}));
    let counterexample = explanation
        .counterexample
        .as_ref()
        .filter(|_| judgement.verdict != crate::judge::Verdict::Accepted);
    json!({
        "student": graded.student,
        "problem": graded.problem,
        "file": graded.file.as_ref().map(|file| text::lossless(file.as_os_str().as_encoded_bytes())),
        "language": graded.language,
        "verdict": judgement.verdict,
        "score": judgement.score.map(number),
        "max_score": graded.max_score.map(number),
        "message": message,
        "tests": tests.collect::<Vec<_>>(),
        "counterexample": counterexample.map(|example| json!({"input": example.input, "expected": example.expected, "actual": example.actual})),
        "location": explanation.location.as_ref().map(|location| json!({"line": location.line, "file": location.file})),
        "growth": explanation.growth.as_ref().map(|growth| json!({
            "variable": growth.variable,
            "exponent": growth.exponent,
            "reference_exponent": growth.reference_exponent,
            "size": number(growth.size),
            "seconds": growth.seconds,
        })),
        "hints": graded.hints().collect::<Vec<_>>(),
    })
}

/// A whole number is written without a fraction, for readers that tell the two apart.
fn number(value: f64) -> Option<Number> {
    if value.fract() == 0.0 && value.abs() < 1e18 {
        Some((value as i64).into())
    } else {
        Number::from_f64(value)
    }
}

pub fn write_results(
    out: &mut impl Write,
    results: &[Graded],
    isolation: Isolation,
    seed: u64,
    warnings: &[String],
) -> io::Result<()> {
    write_json(out, &Document { version: VERSION, isolation, seed, results, warnings })
}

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
