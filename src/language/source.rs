//! A program as its author saved it, decoded and renamed so that a toolchain will take it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Language, Languages, Location, Rejection, Trouble, Unbuilt, java, toolchain};
use crate::sandbox::{Cancel, Files};
use crate::store::Key;
use crate::text::{self, MIB};

const MAX_SOURCE_BYTES: u64 = MIB;
const MAX_EXECUTABLE_BYTES: u64 = 128 * MIB;

/// The most files in one program.
const MAX_FILES: usize = 200;

const EXECUTABLE: &str = "executable";
const SCRIPT: &str = "script";

#[derive(Clone)]
pub struct Source {
    pub language: Arc<Language>,
    /// Ends every build and run of this source.
    pub cancel: Cancel,
    pub(super) files: Files,
    /// The file that the program starts in comes first.
    pub(super) compiled: Vec<String>,
    pub(super) class: String,
    /// The author's name for each file.
    own_names: BTreeMap<String, String>,
}

/// One file, decoded.
struct Text {
    name: String,
    content: String,
}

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
                text::decode(&head)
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
        self.for_shebang(text::decode(&head).lines().next()?.strip_prefix("#!")?)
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
        let family = toolchain::family(interpreter);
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

    /// Whether a file belongs in a folder that holds a program in this language.
    pub fn takes(&self, path: &Path) -> bool {
        self.extensions
            .iter()
            .chain(&self.companions)
            .any(|known| known.eq_ignore_ascii_case(&extension(path)))
    }
}

/// Notepad adds `.txt` to whatever it saves.
fn extension(path: &Path) -> String {
    let outer = path.extension().unwrap_or_default().to_string_lossy();
    match path.file_stem().map(Path::new).and_then(Path::extension) {
        Some(inner) if outer.eq_ignore_ascii_case("txt") => inner.to_string_lossy().into_owned(),
        _ => outer.into_owned(),
    }
}

fn reject<T>(message: impl Into<String>) -> Result<T, Unbuilt> {
    Err(Unbuilt::Rejected(Rejection {
        message: message.into(),
        log: String::new(),
        location: None,
    }))
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Unbuilt> {
    match text::read_limited(path, limit) {
        Ok(bytes) => Ok(bytes),
        Err(error) if error.kind() == ErrorKind::FileTooLarge => {
            reject(format!("the file is {error}"))
        }
        Err(error) => {
            Err(Trouble(format!("{} cannot be read: {error}", text::escape_path(path))).into())
        }
    }
}

impl Source {
    /// `paths` are the files of one program, the likeliest to hold its start first.
    pub fn load(language: Arc<Language>, paths: &[PathBuf]) -> Result<Source, Unbuilt> {
        if paths.len() > MAX_FILES {
            return reject(format!("a program may have at most {MAX_FILES} files"));
        }
        if language.is_executable() {
            let bytes = read(&paths[0], MAX_EXECUTABLE_BYTES)?;
            if bytes.is_empty() {
                return reject("the file is empty");
            }
            let mut files = Files::default();
            files.insert("program".to_owned(), bytes);
            return Ok(Source {
                language,
                cancel: Cancel::default(),
                files,
                compiled: vec!["program".to_owned()],
                class: String::new(),
                own_names: BTreeMap::new(),
            });
        }
        let mut root = paths[0].parent().unwrap_or(Path::new(""));
        while !paths.iter().all(|path| path.starts_with(root)) {
            root = root.parent().unwrap_or(Path::new(""));
        }
        let decode = |path: &PathBuf| {
            let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
            Ok(Text { name, content: text::decode(&read(path, MAX_SOURCE_BYTES)?) })
        };
        Self::from_texts(language, paths.iter().map(decode).collect::<Result<_, Unbuilt>>()?)
    }

    pub(super) fn from_text(language: Arc<Language>, content: &str) -> Result<Source, Unbuilt> {
        let name = format!("probe.{}", language.extensions.first().map_or("", String::as_str));
        Self::from_texts(language, vec![Text { name, content: content.to_owned() }])
    }

    fn from_texts(language: Arc<Language>, mut texts: Vec<Text>) -> Result<Source, Unbuilt> {
        let is_companion = |text: &Text| {
            language.companions.contains(&extension(Path::new(&text.name)).to_lowercase())
        };
        let has_entry = |text: &Text| match &language.entry {
            _ if is_companion(text) => false,
            _ if language.java_names => java::names(&text.content).main_class.is_some(),
            entry => entry.as_ref().is_some_and(|entry| entry.is_match(&text.content)),
        };
        let is_alone = texts.len() == 1;
        if !is_alone {
            texts.sort_by_cached_key(|text| (is_companion(text), !has_entry(text)));
        }
        if texts[0].content.trim().is_empty() {
            return reject("the file is empty");
        }

        let mut source = Source {
            language: Arc::clone(&language),
            cancel: Cancel::default(),
            files: Files::default(),
            compiled: Vec::new(),
            class: String::new(),
            own_names: BTreeMap::new(),
        };
        for (index, text) in texts.iter().enumerate() {
            let names = if language.java_names {
                java::names(&text.content)
            } else {
                java::Names::default()
            };
            let name = match names.public_class {
                Some(class) => format!("{class}.java"),
                None => file_name(&language, text, is_alone),
            };
            if source.own_names.contains_key(&name) {
                continue;
            }
            if index == 0 {
                source.class = names.main_class.unwrap_or_default();
            }
            // Another file with an entry is an older version, which would clash with this one.
            if index == 0 || !(is_companion(text) || has_entry(text)) {
                source.compiled.push(name.clone());
            }
            source.files.insert(name.clone(), declare_utf8(&language, &text.content).into_bytes());
            source.own_names.insert(name, text.name.clone());
        }
        Ok(source)
    }

    /// Covers the language's definition, the files, and their names as shown.
    pub fn key(&self) -> Key {
        self.build_key().and(format!("{:?}", self.own_names))
    }

    pub(super) fn build_key(&self) -> Key {
        let key = Key::of(format!("{:?} {:?}", self.language, self.compiled));
        self.files.iter().fold(key, |key, (name, content)| key.and(name).and(content))
    }

    /// The place that a tool means by `path` and `line`, if it is in one of these files.
    pub(super) fn locate(&self, path: &str, line: usize) -> Option<Location> {
        let name =
            path.rsplit_once("/program/").map_or(path, |(_, name)| name).trim_start_matches("./");
        let content = str::from_utf8(self.files.get(name)?).ok()?;
        // An error at the end of the file is reported on the line after it.
        let line = line.min(content.lines().count());
        let text = text::clip(
            &text::escape(content.lines().nth(line.checked_sub(1)?)?.trim().replace('\t', " ")),
            160,
        );
        Some(Location { file: text::escape(self.own_names.get(name)?), line, text })
    }

    /// A tool's output, escaped, with the author's names for the files.
    pub fn in_own_names(&self, output: &[u8]) -> String {
        let mut output = String::from_utf8_lossy(output).into_owned();
        for (name, own_name) in &self.own_names {
            if let Ok(mention) = regex::Regex::new(&format!(
                r#"(?:[^\s"'(]*/program/|\./|\b){}\b"#,
                regex::escape(name)
            )) {
                output = mention.replace_all(&output, regex::NoExpand(own_name)).into_owned();
            }
        }
        text::escape_lines(output)
    }
}

/// A lone file is always `main`, so that `queue.py` cannot hide the library of that name.
fn file_name(language: &Language, text: &Text, is_alone: bool) -> String {
    let own = extension(Path::new(&text.name));
    let by_content = language
        .saved_as
        .iter()
        .find(|(_, pattern)| pattern.is_match(&text.content))
        .map(|(extension, _)| extension);
    let known = language
        .extensions
        .iter()
        .chain(&language.companions)
        .find(|known| **known == own.to_lowercase());
    let extension = by_content.or(known).or(language.extensions.first());
    match extension {
        _ if !is_alone && language.companions.contains(&own.to_lowercase()) => text.name.clone(),
        Some(extension) if !is_alone => {
            Path::new(&text.name).with_extension(extension).to_string_lossy().into_owned()
        }
        Some(extension) => format!("main.{extension}"),
        None => "main".to_owned(),
    }
}

fn declare_utf8(language: &Language, content: &str) -> String {
    let comment = language.encoding_comment.as_ref().filter(|_| content.contains("coding"));
    match comment.and_then(|pattern| pattern.regex()?.captures(content)?.get(1)) {
        Some(name) => format!("{}utf-8{}", &content[..name.start()], &content[name.end()..]),
        None => content.to_owned(),
    }
}
