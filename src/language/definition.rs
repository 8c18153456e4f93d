//! What a language is, and how `[languages.ID]` tables define or change one.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use serde::Serialize;

use super::error_patterns::{FAMILIES, Family};
use crate::document::{Entry, Mistake, Table};
use crate::syntax::Grammar;
use crate::text::MIB;

const PLACEHOLDERS: [&str; 10] = [
    "{source}",
    "{sources}",
    "{own_source}",
    "{class}",
    "{out}",
    "{folder}",
    "{scratch}",
    "{memory_mib}",
    "{memory_mib+32}",
    "{stack_kib}",
];

#[derive(Clone, Debug, Serialize)]
pub struct Language {
    pub id: String,
    pub name: String,
    pub(super) extensions: Vec<String>,
    /// Extensions of files that are passed along but not compiled, such as headers.
    pub(super) companions: Vec<String>,
    /// Names in a `#!` line that mean this language.
    pub(super) interpreters: Vec<String>,
    /// The parser that reads it. Each of the patterns below takes over one of its jobs.
    pub(super) syntax: Option<Grammar>,
    /// Decides between languages that share an extension.
    pub(super) recognise: Option<Pattern>,
    /// Tells which of several files the program starts in.
    pub(super) entry: Option<Pattern>,
    /// Its first group names a file or a module that the source needs.
    pub(super) imports: Option<Pattern>,
    /// Its first group names the file's encoding, which is UTF-8 once the file is decoded.
    pub(super) encoding_comment: Option<Pattern>,
    /// An extension that a source gets if it matches.
    pub(super) saved_as: Vec<(String, Pattern)>,
    pub(super) java_names: bool,
    pub(super) build: Vec<String>,
    pub(super) debug_build: Vec<String>,
    /// A C++ header that is worth compiling once for all builds.
    pub(super) precompiled_header: Option<String>,
    pub(super) run: Vec<String>,
    /// Starts faster than `run` and nearly always acts the same. It never decides a verdict.
    pub quick_run: Vec<String>,
    pub(super) env: Vec<String>,
    pub(super) errors: Option<String>,
    /// A program that does nothing, to prove the toolchain before blaming a student.
    pub(super) probe: Option<String>,
    pub debug_wrong_answers: bool,
    pub time_factor: f64,
    pub extra_memory: u64,
    pub explain_runs: usize,
    pub fast_io: Option<String>,
}

/// A regular expression, compiled when first used.
#[derive(Clone, Debug, Serialize)]
pub struct Pattern(String, #[serde(skip)] Arc<std::sync::OnceLock<Option<Regex>>>);

impl Pattern {
    pub fn regex(&self) -> Option<&Regex> {
        self.1.get_or_init(|| Regex::new(&self.0).ok()).as_ref()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }
}

impl Language {
    /// A language that needs only a command to run it.
    pub(super) fn plain(id: &str, run: Vec<String>) -> Self {
        Self {
            id: id.to_owned(),
            name: id.to_owned(),
            extensions: Vec::new(),
            companions: Vec::new(),
            interpreters: Vec::new(),
            syntax: None,
            recognise: None,
            entry: None,
            imports: None,
            encoding_comment: None,
            saved_as: Vec::new(),
            java_names: false,
            build: Vec::new(),
            debug_build: Vec::new(),
            precompiled_header: None,
            run,
            quick_run: Vec::new(),
            env: Vec::new(),
            errors: None,
            probe: None,
            debug_wrong_answers: false,
            time_factor: 1.0,
            extra_memory: 8 * MIB,
            explain_runs: 1000,
            fast_io: None,
        }
    }

    pub fn errors(&self) -> &'static Family {
        static UNKNOWN: LazyLock<Family> = LazyLock::new(Family::default);
        self.errors.as_ref().and_then(|name| FAMILIES.get(name)).unwrap_or(&UNKNOWN)
    }

    pub fn has_debug_build(&self) -> bool {
        !self.debug_build.is_empty()
    }

    /// Sets what `table` has. Built-in patterns are `trusted`: a test has compiled them.
    pub(super) fn update(&mut self, table: &Table, trusted: bool) {
        fn set<'a, T>(
            table: &Table<'a>,
            key: &'a str,
            field: &mut T,
            read: impl FnOnce(&Entry<'a>) -> Option<T>,
        ) {
            if let Some(value) = table.get(key).and_then(|entry| read(&entry)) {
                *field = value;
            }
        }
        let text = |entry: &Entry| entry.string().map(str::to_owned);
        let extensions = |entry: &Entry| {
            Some(
                entry
                    .strings()
                    .iter()
                    .map(|extension| extension.trim_start_matches('.').to_owned())
                    .collect(),
            )
        };
        let pattern = |entry: &Entry| {
            let pattern = Pattern(text(entry)?, Arc::default());
            if trusted || pattern.regex().is_some() {
                Some(pattern)
            } else {
                entry.expected("a regular expression")
            }
        };
        // The built-in debug build would not match a build command of the course's own.
        if table.has("build") && !table.has("debug_build") {
            let keeps_compiler = table
                .get("build")
                .and_then(|entry| command(&entry))
                .is_some_and(|build| build.first() == self.build.first());
            self.debug_build.retain(|_| keeps_compiler);
        }
        if table.has("run") {
            self.quick_run.clear();
        }
        set(table, "quick_run", &mut self.quick_run, command);
        set(table, "name", &mut self.name, |entry| text(entry).map(crate::text::escape));
        set(table, "extensions", &mut self.extensions, extensions);
        set(table, "companions", &mut self.companions, extensions);
        set(table, "interpreters", &mut self.interpreters, |entry| Some(entry.strings()));
        set(table, "syntax", &mut self.syntax, |entry| entry.one_of(&Grammar::NAMES).map(Some));
        set(table, "recognise", &mut self.recognise, |entry| pattern(entry).map(Some));
        set(table, "entry", &mut self.entry, |entry| pattern(entry).map(Some));
        set(table, "imports", &mut self.imports, |entry| pattern(entry).map(Some));
        set(table, "encoding_comment", &mut self.encoding_comment, |entry| {
            pattern(entry).map(Some)
        });
        set(table, "saved_as", &mut self.saved_as, |entry| {
            entry
                .table()?
                .entries()
                .iter()
                .map(|entry| Some((entry.key.to_owned(), pattern(entry)?)))
                .collect()
        });
        set(table, "java_names", &mut self.java_names, Entry::boolean);
        set(table, "build", &mut self.build, command);
        set(table, "debug_build", &mut self.debug_build, command);
        set(table, "precompiled_header", &mut self.precompiled_header, |entry| {
            match entry.string()? {
                "" => Some(None),
                name if name.contains(['\\', ':'])
                    || name.split('/').any(|part| ["", ".."].contains(&part)) =>
                {
                    entry.expected("a name such as \"bits/stdc++.h\"")
                }
                name => Some(Some(name.to_owned())),
            }
        });
        set(table, "run", &mut self.run, |entry| {
            if command(entry)?.is_empty() { entry.expected("a command") } else { command(entry) }
        });
        set(table, "env", &mut self.env, |entry| Some(entry.strings()));
        set(table, "errors", &mut self.errors, |entry| {
            let names: Vec<_> =
                FAMILIES.keys().map(|name| (name.as_str(), name.as_str())).collect();
            entry.one_of(&names).map(|name| Some(name.to_owned()))
        });
        set(table, "probe", &mut self.probe, |entry| text(entry).map(Some));
        set(table, "debug_wrong_answers", &mut self.debug_wrong_answers, Entry::boolean);
        set(table, "time_factor", &mut self.time_factor, |entry| entry.number(0.1..=100.0));
        set(table, "extra_memory", &mut self.extra_memory, |entry| entry.size(0..=4096 * MIB));
        set(table, "explain_runs", &mut self.explain_runs, |entry| {
            entry.whole(20..=100_000).map(|runs| runs as usize)
        });
        set(table, "fast_io", &mut self.fast_io, |entry| {
            text(entry).map(|tip| Some(crate::text::escape(tip)))
        });
    }
}

/// A list of words, or one string that is split as a shell would, though no shell runs it.
fn command(entry: &Entry) -> Option<Vec<String>> {
    let words = entry.command()?;
    for word in &words {
        let braced = word
            .split_inclusive('}')
            .filter_map(|piece| piece.rfind('{').map(|start| &piece[start..]));
        let is_name = |braced: &&str| {
            braced.len() > 2
                && braced[1..].strip_suffix('}').is_some_and(|name| {
                    name.chars()
                        .all(|letter| letter.is_ascii_alphanumeric() || "_+".contains(letter))
                })
        };
        if let Some(unknown) = braced.filter(is_name).find(|braced| !PLACEHOLDERS.contains(braced))
        {
            let mistake = Mistake::new(entry.span(), format!("`{unknown}` is not a placeholder"));
            entry.document.report(mistake.suggest(unknown, &PLACEHOLDERS));
            return None;
        }
    }
    Some(words)
}
