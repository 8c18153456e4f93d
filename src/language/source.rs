//! A program as its author saved it, decoded and renamed so that a toolchain will take it.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::identify::extension;
use super::{Language, Location, Trouble, Unbuilt, java};
use crate::sandbox::{Cancel, Files};
use crate::store::Key;
use crate::text::{self, MIB};

pub(super) const MAX_SOURCE_BYTES: u64 = MIB;
const MAX_EXECUTABLE_BYTES: u64 = 128 * MIB;

/// The most files in one program.
pub(super) const MAX_FILES: usize = 200;

/// The name of the author's file where a driver starts the program.
const DRIVEN: &str = "solution";

#[derive(Clone)]
pub struct Source {
    pub language: Arc<Language>,
    /// Ends every build and run of this source.
    pub cancel: Cancel,
    pub(super) files: Files,
    /// The file that the program starts in comes first.
    pub(super) compiled: Vec<String>,
    /// The first of the author's own files, which a driver may come before.
    pub(super) own_start: String,
    pub(super) class: String,
    /// Where the author's files were read from.
    pub paths: Vec<PathBuf>,
    /// The author's name for each file.
    own_names: BTreeMap<String, String>,
}

/// Files that an exercise adds to every program in one language.
pub struct Supplied {
    pub paths: Vec<PathBuf>,
    texts: Vec<Text>,
    /// The program starts in the first of them.
    pub is_driver: bool,
}

/// One file, decoded.
struct Text {
    name: String,
    content: String,
}

impl Supplied {
    pub fn load(paths: Vec<PathBuf>, is_driver: bool) -> Result<Self, Unbuilt> {
        Ok(Self { texts: decode_all(&paths)?, paths, is_driver })
    }

    pub fn key(&self) -> Key {
        let start = Key::of([u8::from(self.is_driver)]);
        self.texts.iter().fold(start, |key, text| key.and(&text.name).and(&text.content))
    }
}

/// Each file is named from the deepest folder that holds them all.
pub fn relative_names(paths: &[PathBuf]) -> Vec<String> {
    let mut root = paths[0].parent().unwrap_or(Path::new(""));
    while !paths.iter().all(|path| path.starts_with(root)) {
        root = root.parent().unwrap_or(Path::new(""));
    }
    paths.iter().map(|path| text::slashed(path.strip_prefix(root).unwrap_or(path))).collect()
}

fn decode_all(paths: &[PathBuf]) -> Result<Vec<Text>, Unbuilt> {
    let decode = |(path, name): (&PathBuf, String)| {
        let content = text::decode(&read(path, MAX_SOURCE_BYTES)?)
            .map_err(|error| Trouble(format!("{}: {error}", text::escape(&name))))?;
        Ok(Text { name, content })
    };
    paths.iter().zip(relative_names(paths)).map(decode).collect()
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Unbuilt> {
    match text::read_limited(path, limit) {
        Ok(bytes) => Ok(bytes),
        Err(error) if error.kind() == ErrorKind::FileTooLarge => {
            Err(Unbuilt::because(format!("the file is {error}")))
        }
        Err(error) => {
            Err(Trouble(format!("{} cannot be read: {error}", text::escape_path(path))).into())
        }
    }
}

impl Source {
    /// `paths` are the files of one program, the likeliest to hold its start first.
    pub fn load(
        language: Arc<Language>,
        paths: &[PathBuf],
        supplied: Option<&Supplied>,
    ) -> Result<Source, Unbuilt> {
        if paths.len() > MAX_FILES {
            return Err(Unbuilt::because(format!("a program may have at most {MAX_FILES} files")));
        }
        let source = if language.is_executable() {
            let bytes = read(&paths[0], MAX_EXECUTABLE_BYTES)?;
            if bytes.is_empty() {
                return Err(Unbuilt::because("the file is empty"));
            }
            let mut source = Source::blank(language);
            let name = format!("program{}", std::env::consts::EXE_SUFFIX);
            source.files.insert(name.clone(), bytes);
            Source { compiled: vec![name], ..source }
        } else {
            Self::from_texts(language, decode_all(paths)?, supplied)?
        };
        Ok(Source { paths: paths.to_vec(), ..source })
    }

    fn blank(language: Arc<Language>) -> Source {
        Source {
            language,
            cancel: Cancel::default(),
            files: Files::default(),
            compiled: Vec::new(),
            own_start: String::new(),
            class: String::new(),
            paths: Vec::new(),
            own_names: BTreeMap::new(),
        }
    }

    pub(super) fn from_text(language: Arc<Language>, content: &str) -> Result<Source, Unbuilt> {
        let name = format!("probe.{}", language.extensions.first().map_or("", String::as_str));
        Self::from_texts(language, vec![Text { name, content: content.to_owned() }], None)
    }

    fn from_texts(
        language: Arc<Language>,
        mut texts: Vec<Text>,
        supplied: Option<&Supplied>,
    ) -> Result<Source, Unbuilt> {
        let (added, is_driven) =
            supplied.map_or((&[][..], false), |supplied| (&supplied.texts[..], supplied.is_driver));
        let is_companion = |text: &Text| {
            language.companions.contains(&extension(Path::new(&text.name)).to_lowercase())
        };
        let has_entry = |text: &Text| !is_companion(text) && language.has_entry(&text.content);
        // Students often hand the supplied files back, changed or not.
        let is_own = |text: &Text| added.iter().all(|other| other.name != text.name);
        if texts.iter().any(|text| is_own(text) && !is_companion(text)) {
            texts.retain(is_own);
        }
        let is_alone = texts.len() == 1;
        if !is_alone {
            // A module may have a test of its own, and is still not where the program starts.
            let first = texts[0].name.clone();
            let modules: Vec<String> =
                language.imports_of(&texts[0].content).into_iter().map(str::to_owned).collect();
            let is_module = |text: &Text| {
                let stem = Path::new(text.name.as_str()).file_stem().unwrap_or_default();
                !language.java_names
                    && text.name != first
                    && modules.iter().any(|module| stem == module.as_str())
            };
            texts.sort_by_cached_key(|text| {
                let is_start = if is_driven {
                    Path::new(&text.name).file_stem().is_some_and(|stem| stem == DRIVEN)
                } else {
                    has_entry(text) && !is_module(text)
                };
                (is_companion(text), !is_start)
            });
        }
        if texts[0].content.trim().is_empty() {
            return Err(Unbuilt::because("the file is empty"));
        }
        let all = || texts.iter().chain(added).filter(|_| !is_alone || !added.is_empty());
        let included: Vec<&str> =
            all().flat_map(|text| language.imports_of(&text.content)).collect();
        // Another file with an entry is an older version, which would clash with the first.
        let is_compiled = |text: &Text| {
            !(is_companion(text) || included.contains(&text.name.as_str()) || has_entry(text))
        };

        let mut source = Source::blank(Arc::clone(&language));
        let java_names = |text: &Text| {
            if language.java_names { java::names(&text.content) } else { java::Names::default() }
        };
        for (index, text) in texts.iter().enumerate() {
            // A lone file is never left its own name, so that `queue.py` cannot hide a library.
            let stem =
                if is_driven && index == 0 { Some(DRIVEN) } else { is_alone.then_some("main") };
            let names = java_names(text);
            let name = names
                .public_class
                .map_or_else(|| file_name(&language, text, stem), |class| format!("{class}.java"));
            if source.own_names.contains_key(&name) {
                continue;
            }
            if index == 0 {
                (source.class, source.own_start) =
                    (names.main_class.unwrap_or_default(), name.clone());
            }
            if index == 0 || is_compiled(text) {
                source.compiled.push(name.clone());
            }
            source.files.insert(name.clone(), declare_utf8(&language, &text.content).into_bytes());
            source.own_names.insert(name, text.name.clone());
        }
        for (index, text) in added.iter().enumerate() {
            source.compiled.retain(|name| *name != text.name);
            if is_driven && index == 0 {
                source.class = java_names(text).main_class.unwrap_or_default();
                source.compiled.insert(0, text.name.clone());
            } else if is_compiled(text) || source.compiled.is_empty() {
                source.compiled.push(text.name.clone());
            }
            source.files.insert(text.name.clone(), text.content.clone().into_bytes());
            source.own_names.remove(&text.name);
        }
        // A driver that includes the author's file must not also be linked with it.
        if is_driven && included.contains(&source.own_start.as_str()) && source.compiled.len() > 1 {
            source.compiled.retain(|name| *name != source.own_start);
        }
        Ok(source)
    }

    /// The author's files, under the author's names.
    pub fn own_files(&self) -> impl Iterator<Item = (&str, &str)> {
        let start_first = [&self.own_start]
            .into_iter()
            .chain(self.own_names.keys().filter(|name| **name != self.own_start));
        start_first.filter_map(|name| {
            Some((self.own_names.get(name)?.as_str(), str::from_utf8(self.files.get(name)?).ok()?))
        })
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
        let slashed = path.replace('\\', "/");
        let name = [path, &slashed].into_iter().find_map(|path| {
            let name = path.rsplit_once("/program/").map_or(path, |(_, name)| name);
            Some(name.trim_start_matches("./")).filter(|name| self.files.get(name).is_some())
        })?;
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
                r#"(?:[^\s"'(]*[/\\]program[/\\]|\.[/\\]|\b){}\b"#,
                regex::escape(name)
            )) {
                output = mention.replace_all(&output, regex::NoExpand(own_name)).into_owned();
            }
        }
        text::escape_lines(output)
    }
}

/// Its own name or `stem`, with an extension that the toolchain will take.
fn file_name(language: &Language, text: &Text, stem: Option<&str>) -> String {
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
    match (stem, extension) {
        (Some(stem), Some(extension)) => format!("{stem}.{extension}"),
        (Some(stem), None) => stem.to_owned(),
        (None, Some(extension)) if !language.companions.contains(&own.to_lowercase()) => {
            text::slashed(&Path::new(&text.name).with_extension(extension))
        }
        (None, _) => text.name.clone(),
    }
}

fn declare_utf8(language: &Language, content: &str) -> String {
    let comment = language.encoding_comment.as_ref().filter(|_| content.contains("coding"));
    match comment.and_then(|pattern| pattern.regex()?.captures(content)?.get(1)) {
        Some(name) => format!("{}utf-8{}", &content[..name.start()], &content[name.end()..]),
        None => content.to_owned(),
    }
}
