//! Tells a file's language, and which other files it needs.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::source::{MAX_FILES, MAX_SOURCE_BYTES};
use super::{Language, Languages, java, toolchain};
use crate::text;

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
            let recognised = others.iter().find(|language| {
                language.recognise.as_ref().is_some_and(|pattern| pattern.is_match(&content))
            });
            return Some(Arc::clone(recognised.unwrap_or(likeliest)));
        }
        let is_readable = read_head(512);
        // The byte at 16 is the type of an ELF file: 1 is an object file, which cannot run.
        let is_binary = (head.starts_with(b"\x7FELF") && head.get(16) != Some(&1))
            || (head.starts_with(b"MZ") && extension(path).eq_ignore_ascii_case("exe"))
            || head.starts_with(b"\xCF\xFA\xED\xFE");
        // An empty or unreadable file is taken for an attempt, so that it gets a reason.
        if is_binary || (path.extension().is_none() && (!is_readable || head.is_empty())) {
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

    /// Whether a program could start in a file with this content.
    pub fn has_entry(&self, content: &str) -> bool {
        if self.java_names {
            return java::names(content).main_class.is_some();
        }
        self.entry.as_ref().is_some_and(|entry| entry.is_match(content))
    }

    /// The names of the files or modules that a source imports.
    pub(super) fn imports_of<'a>(&self, content: &'a str) -> Vec<&'a str> {
        let Some(pattern) = self.imports.as_ref().and_then(|imports| imports.regex()) else {
            return Vec::new();
        };
        pattern.captures_iter(content).filter_map(|found| Some(found.get(1)?.as_str())).collect()
    }

    /// `start`, and the files that it imports, directly or not. A header brings the source of its
    /// name. `allowed` is told whether the file was named in full.
    pub fn with_imports(
        &self,
        start: &Path,
        allowed: impl Fn(&Path, bool) -> bool,
    ) -> Vec<PathBuf> {
        let (mut files, mut done) = (vec![start.to_owned()], 0);
        while let Some(file) = files.get(done).filter(|_| done < MAX_FILES).cloned() {
            done += 1;
            let content = text::read_text(&file, MAX_SOURCE_BYTES).unwrap_or_default();
            for name in self.imports_of(&content) {
                let named = text::normal(&file.with_file_name("").join(name));
                let by_stem = self.extensions.iter().map(|own| (named.with_extension(own), false));
                for (other, in_full) in [(named.clone(), true)].into_iter().chain(by_stem) {
                    if !files.contains(&other)
                        && self.takes(&other)
                        && allowed(&other, in_full)
                        && other.is_file()
                    {
                        files.push(other);
                    }
                }
            }
        }
        files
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

/// Notepad adds `.txt` to whatever it saves.
pub(super) fn extension(path: &Path) -> String {
    let outer = path.extension().unwrap_or_default().to_string_lossy();
    match path.file_stem().map(Path::new).and_then(Path::extension) {
        Some(inner) if outer.eq_ignore_ascii_case("txt") => inner.to_string_lossy().into_owned(),
        _ => outer.into_owned(),
    }
}
