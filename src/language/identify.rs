//! Tells a file's language, and reads a source as that language says.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::text_file::MAX_SOURCE_BYTES;
use super::{Language, Languages, toolchain};
use crate::syntax::{Grammar, Import, ImportKind, Summary};
use crate::text::{self, extension};

const EXECUTABLE: &str = "executable";
const SCRIPT: &str = "script";

impl Languages {
    /// The language of a file, by its extension or else its first bytes. `None` if it is no program.
    pub fn identify(&self, path: &Path) -> Option<Arc<Language>> {
        let mut head = Vec::new();
        let mut read_head = |most| {
            path.is_file()
                && File::open(path).and_then(|file| file.take(most).read_to_end(&mut head)).is_ok()
        };
        let mut candidates = self.for_extension(&extension(path));
        candidates.dedup_by_key(|language| &language.id);
        if let [likeliest, others @ ..] = &candidates[..] {
            let content = if !others.is_empty() && read_head(MAX_SOURCE_BYTES) {
                text::decode(&head).unwrap_or_default()
            } else {
                String::new()
            };
            let recognised = others.iter().find(|language| language.recognises(&content));
            return Some(Arc::clone(recognised.unwrap_or(likeliest)));
        }
        let is_readable = read_head(512);
        // An empty or unreadable file is taken for an attempt, so that it gets a reason.
        if is_executable(path, &head)
            || (path.extension().is_none() && (!is_readable || head.is_empty()))
        {
            return Some(Arc::new(Language::plain(EXECUTABLE, vec!["{source}".to_owned()])));
        }
        self.for_shebang(text::decode(&head).ok()?.lines().next()?.strip_prefix("#!")?)
    }

    /// Only the interpreter's name counts, since its path is that of the author's machine.
    fn for_shebang(&self, line: &str) -> Option<Arc<Language>> {
        let mut words = line.split_whitespace().map(|word| word.rsplit('/').next().unwrap_or(word));
        let interpreter =
            words.find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))?;
        if !interpreter
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "._+-".contains(letter))
        {
            return None;
        }
        // Python 2 is another language, whose programs would fail under Python 3.
        let family = if interpreter.starts_with("python2") {
            interpreter
        } else {
            toolchain::family(interpreter)
        };
        let known =
            self.iter().find(|language| language.interpreters.iter().any(|name| name == family));
        Some(known.cloned().unwrap_or_else(|| {
            let options = words.filter(|word| {
                word.starts_with('-')
                    && word[1..].chars().all(|letter| letter.is_ascii_alphabetic())
            });
            let mut script = Language::plain(
                SCRIPT,
                [interpreter]
                    .into_iter()
                    .chain(options)
                    .chain(["{source}"])
                    .map(str::to_owned)
                    .collect(),
            );
            (script.name, script.explain_runs) = (interpreter.to_owned(), 200);
            // The interpreter may be a shim that cannot work in the sandbox.
            script.probe = Some(format!("#!/usr/bin/env {interpreter}\n"));
            Arc::new(script)
        }))
    }
}

impl Language {
    pub fn is_executable(&self) -> bool {
        self.id == EXECUTABLE
    }

    /// Known only by the `#!` line of a file.
    pub fn is_script(&self) -> bool {
        self.id == SCRIPT
    }

    pub fn grammar(&self) -> Option<Grammar> {
        if self.java_names { Some(Grammar::Java) } else { self.syntax }
    }

    pub fn is_c_family(&self) -> bool {
        matches!(self.grammar(), Some(Grammar::C | Grammar::Cpp))
    }

    /// Whether a source with a start can be told from one without.
    pub fn tells_starts(&self) -> bool {
        self.grammar().is_some() || self.entry.is_some()
    }

    /// Whether a program could start in a file with this content.
    pub fn has_entry(&self, content: &str) -> bool {
        self.summarize(content).has_start
    }

    /// What the parser finds, but with the course's own patterns where it gives some.
    pub(super) fn summarize(&self, content: &str) -> Summary {
        let mut summary = self.grammar().map(|own| own.summarize(content)).unwrap_or_default();
        if !self.java_names
            && let Some(entry) = self.entry.as_ref()
        {
            summary.has_start = entry.is_match(content);
        }
        if let Some(pattern) = self.imports.as_ref().and_then(|imports| imports.regex()) {
            summary.imports.clear();
            for name in pattern.captures_iter(content).filter_map(|found| found.get(1)) {
                // A header brings the source of its name.
                let source = |own| text::slashed(&Path::new(name.as_str()).with_extension(own));
                let ways = [
                    (vec![name.as_str().to_owned()], ImportKind::Relative),
                    (self.extensions.iter().map(source).collect(), ImportKind::Module),
                ];
                summary.imports.extend(ways.map(|(paths, kind)| Import {
                    paths,
                    kind,
                    respelling: None,
                }));
            }
        }
        summary
    }

    /// Whether a file is in this language, although its extension is also another's.
    fn recognises(&self, content: &str) -> bool {
        match &self.recognise {
            Some(pattern) => pattern.is_match(content),
            None => self.syntax == Some(Grammar::Cpp) && self.summarize(content).is_cpp,
        }
    }

    /// `start`, and the files below `root` that it imports by their full names, directly or not.
    pub fn with_includes(&self, start: &Path, root: &Path) -> Vec<PathBuf> {
        let (mut files, mut done) = (vec![start.to_owned()], 0);
        while let Some(file) = files.get(done).cloned() {
            done += 1;
            let content = text::read_text(&file, MAX_SOURCE_BYTES).unwrap_or_default();
            let new_file = |name: &str, files: &[PathBuf]| {
                let other = text::normal(&file.with_file_name("").join(name));
                let is_new = other.starts_with(root) && !files.contains(&other) && other.is_file();
                is_new.then_some(other)
            };
            // A checker's header is slow to parse, and can only import what it quotes.
            let mut quoted = content.split(['"', '\'']).filter(|piece| piece.contains('.'));
            if self.imports.is_none() && quoted.all(|name| new_file(name, &files).is_none()) {
                continue;
            }
            for import in self.summarize(&content).imports {
                if [ImportKind::Relative, ImportKind::Disabled].contains(&import.kind)
                    && content.contains(&import.paths[0])
                {
                    files.extend(new_file(&import.paths[0], &files));
                }
            }
        }
        files
    }

    /// The extension that a source gets: its own in lower case if the toolchain takes that.
    pub(super) fn usual_extension(&self, own: &str) -> &str {
        // A notebook has become a source by then.
        let is_own = |known: &&String| **known == own.to_lowercase() && *known != "ipynb";
        let known = self.extensions.iter().find(is_own);
        known.or(self.extensions.first()).map_or("", String::as_str)
    }

    /// The source is UTF-8 by now, whatever a comment in it says.
    pub(super) fn declare_utf8(&self, content: &str) -> String {
        // This saves compiling the pattern.
        if !content.contains("coding") {
            return content.to_owned();
        }
        match self
            .encoding_comment
            .as_ref()
            .and_then(|pattern| pattern.regex()?.captures(content)?.get(1))
        {
            Some(name) => format!("{}utf-8{}", &content[..name.start()], &content[name.end()..]),
            None => content.to_owned(),
        }
    }

    /// Whether a file belongs in a folder that holds a program in this language.
    pub fn takes(&self, path: &Path) -> bool {
        self.compiles(path)
            || self.companions.iter().any(|own| own.eq_ignore_ascii_case(&extension(path)))
    }

    /// Whether a file is a source, and not a header or the like.
    pub fn compiles(&self, path: &Path) -> bool {
        self.extensions.iter().any(|own| own.eq_ignore_ascii_case(&extension(path)))
    }
}

/// By a file's first bytes.
pub(super) fn is_executable(path: &Path, head: &[u8]) -> bool {
    // The byte at 16 is the type of an ELF file: 1 is an object file, which cannot run.
    (head.starts_with(b"\x7FELF") && head.get(16) != Some(&1))
        || (head.starts_with(b"MZ") && extension(path).eq_ignore_ascii_case("exe"))
        || (head.starts_with(b"\xCF\xFA\xED\xFE") && head.get(12) != Some(&1))
}
