//! What an appeal needs: exactly what was judged, against what, and with which tools.

use serde::{Deserialize, Serialize};

use super::one;
use crate::judge::Suite;
use crate::store::Key;
use crate::submission::{Handed, Work};
use crate::text::{self, MIB};

/// A program's files past this many bytes in all are not kept in its result.
const MAX_KEPT_BYTES: usize = MIB as usize;

/// A part of saved results.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    pub source_hash: Option<String>,
    pub problem_hash: Option<String>,
    pub seed: Option<u64>,
    pub toolchain: Option<String>,
    /// With the language's factor.
    pub time_limit_ms: Option<u64>,
    pub source: Vec<SourceFile>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

impl Evidence {
    pub(super) fn gather(suite: Option<&Suite>, work: &Work) -> Self {
        let handed = if let Work::Found(handed) = work { Some(handed) } else { None };
        let hashes = Self {
            source_hash: handed.and_then(source_hash),
            problem_hash: suite.map(|suite| suite.problem.key.hex()),
            seed: suite.map(|suite| suite.seed),
            ..Self::default()
        };
        let Some((suite, handed)) = suite.zip(handed) else { return hashes };
        let (source, mut bytes) = (one::load(suite, handed), 0);
        let kept = source.iter().flat_map(|source| source.own_files()).take_while(|(_, text)| {
            bytes += text.len();
            bytes <= MAX_KEPT_BYTES
        });
        Self {
            toolchain: suite.toolbox.version(&handed.language),
            time_limit_ms: Some(
                suite.problem.allowance(0).time_for(&handed.language).as_millis() as u64
            ),
            source: kept
                .map(|(name, text)| SourceFile { name: name.to_owned(), text: text.to_owned() })
                .collect(),
            ..hashes
        }
    }
}

/// The BLAKE3 hash of a lone file; of several, that of their hashes, sorted and one on each line.
fn source_hash(handed: &Handed) -> Option<String> {
    let hash = |file| Some(Key::of(text::read_limited(file, 128 * MIB).ok()?).hex());
    let mut hashes = handed.files.iter().map(|file| hash(file)).collect::<Option<Vec<_>>>()?;
    hashes.sort();
    if hashes.len() == 1 { hashes.pop() } else { Some(Key::of(hashes.join("\n") + "\n").hex()) }
}
