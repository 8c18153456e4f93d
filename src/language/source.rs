//! A program as its author saved it, decoded and renamed so that a toolchain will take it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Language, Location};
use crate::calls::Interface;
use crate::driver::Binding;
use crate::sandbox::{Cancel, Files};
use crate::store::Key;
use crate::syntax::Redirection;
use crate::text;

#[derive(Clone)]
pub struct Source {
    pub language: Arc<Language>,
    /// Ends every build and run of this source.
    pub cancel: Cancel,
    pub(super) files: Files,
    /// The file that the program starts in comes first.
    pub(super) compiled: Vec<String>,
    /// The files that are not code. Each run finds them in its working folder.
    pub(super) data: Vec<String>,
    /// The first of the author's own files, which a driver may come before.
    pub(super) own_start: String,
    pub(super) class: String,
    /// Where the author's code was read from.
    pub paths: Vec<PathBuf>,
    /// The author's code, by the names in `files`.
    pub(super) own_files: BTreeMap<String, OwnFile>,
    /// Of each of the author's files, as it was saved.
    pub(super) hashes: Vec<Key>,
    /// The functions and classes that it is to have. Building it adds their driver.
    pub(super) interface: Option<Arc<Interface>>,
    /// What it has for those, once it has been built so.
    pub binding: Option<Arc<Binding>>,
}

#[derive(Clone)]
pub(super) struct OwnFile {
    /// The author's name for it.
    pub name: String,
    /// Its text, where the toolchain gets another.
    pub original: Option<String>,
}

/// The deepest folder that holds them all.
pub(super) fn common_folder<'a>(paths: impl IntoIterator<Item = &'a Path>) -> &'a Path {
    let folders = paths.into_iter().map(|path| path.parent().unwrap_or(Path::new("")));
    let widen = |root: &'a Path, folder: &'a Path| {
        root.ancestors().find(|above| folder.starts_with(above)).unwrap_or(Path::new(""))
    };
    folders.reduce(widen).unwrap_or(Path::new(""))
}

/// Each file is named from the deepest folder that holds them all.
pub fn relative_names(paths: &[PathBuf]) -> Vec<String> {
    let root = common_folder(paths.iter().map(PathBuf::as_path));
    paths.iter().map(|path| text::slashed(path.strip_prefix(root).unwrap_or(path))).collect()
}

impl Source {
    pub(super) fn blank(language: Arc<Language>) -> Source {
        Source {
            language,
            cancel: Cancel::default(),
            files: Files::default(),
            compiled: Vec::new(),
            data: Vec::new(),
            own_start: String::new(),
            class: String::new(),
            paths: Vec::new(),
            own_files: BTreeMap::new(),
            hashes: Vec::new(),
            interface: None,
            binding: None,
        }
    }

    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    pub fn with_interface(self, interface: Option<Arc<Interface>>) -> Self {
        Self { interface, ..self }
    }

    pub(super) fn add_data(&mut self, name: String, bytes: &[u8]) {
        if self.files.get(&name).is_none() {
            self.files.insert(name.clone(), bytes.to_vec());
            self.data.push(name);
        }
    }

    /// Each run also finds these, in place of any data of the author's with the same name.
    pub fn with_data(mut self, data: &Files) -> Self {
        let (replaced, kept): (Vec<String>, _) = self
            .data
            .into_iter()
            .partition(|own| data.iter().any(|(name, _)| Files::clash(own, name)));
        self.data = kept;
        replaced.iter().for_each(|name| self.files.remove(name));
        for (name, content) in data.iter() {
            self.add_data(name.to_owned(), content);
        }
        self
    }

    /// What its author would type to start it with these arguments.
    pub fn command_line(&self, arguments: &[String]) -> String {
        let name = self.own_file(&self.own_start).map_or("program", |(name, _)| name);
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let mut words = match self.language.run.first() {
            Some(tool) if !tool.starts_with('{') && self.language.java_names => {
                vec![tool.clone(), self.class.clone()]
            }
            Some(tool) if !tool.starts_with('{') => vec![tool.clone(), name.to_owned()],
            _ => vec![format!("./{stem}")],
        };
        words.extend_from_slice(arguments);
        text::escape(shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
    }

    /// The author's name for a file, and its text.
    fn own_file(&self, name: &str) -> Option<(&str, &str)> {
        let own = self.own_files.get(name)?;
        let text = own.original.as_deref().or(str::from_utf8(self.files.get(name)?).ok())?;
        Some((&own.name, text))
    }

    /// The author's code, under the author's names.
    pub fn own_files(&self) -> impl Iterator<Item = (&str, &str)> {
        let others = self.own_files.keys().filter(|name| **name != self.own_start);
        [&self.own_start].into_iter().chain(others).filter_map(|name| self.own_file(name))
    }

    /// The BLAKE3 hash of a lone file; of several, that of their hashes, sorted and one on each line.
    pub fn hash(&self) -> String {
        let mut hashes: Vec<String> = self.hashes.iter().map(|hash| hash.hex()).collect();
        hashes.sort();
        match &hashes[..] {
            [only] => only.clone(),
            _ => Key::of(hashes.join("\n") + "\n").hex(),
        }
    }

    /// Where the program's start puts a file in place of standard input or output.
    pub fn redirections(&self) -> Vec<Redirection> {
        let start = self.own_file(&self.own_start);
        start.map_or(Vec::new(), |(_, text)| self.language.summarize(text).redirections)
    }

    /// Covers the language's definition, the files, and their names and text as shown.
    pub fn key(&self) -> Key {
        self.own_files.values().fold(self.build_key(), |key, own| {
            key.and(&own.name).and(own.original.as_deref().unwrap_or(""))
        })
    }

    pub(super) fn build_key(&self) -> Key {
        let key = Key::of("source").and_value(&(&*self.language, &self.compiled, &self.class));
        self.files.iter().fold(key, |key, (name, content)| key.and(name).and(content))
    }

    /// The place that a tool means by `path` and `line`, if it is in one of these files.
    pub fn locate(&self, path: &str, line: usize) -> Option<Location> {
        let slashed = path.replace('\\', "/");
        let (name, content) = [path, &slashed].into_iter().find_map(|path| {
            // The author may have a folder of that name too.
            let inner = path.match_indices("/program/").map(|(at, mark)| &path[at + mark.len()..]);
            [path].into_iter().chain(inner).find_map(|name| {
                self.own_file(&text::slashed(&text::normal(name.trim_start_matches("./").as_ref())))
            })
        })?;
        // An error at the end of the file is reported on the line after it.
        let line = line.min(content.lines().count());
        let text = text::clip(
            &text::escape(content.lines().nth(line.checked_sub(1)?)?.trim().replace('\t', " ")),
            160,
        );
        Some(Location { file: text::escape(name), line, text })
    }

    /// A tool's output, escaped, with the author's names for the files.
    pub fn in_own_names(&self, output: &[u8]) -> String {
        let mut output = String::from_utf8_lossy(output).into_owned();
        for (name, own) in &self.own_files {
            if output.contains(name)
                && let Ok(mention) = regex::Regex::new(&format!(
                    r#"(?:[^\s"'(]*[/\\]program[/\\]|\.[/\\]|\b){}\b"#,
                    regex::escape(name)
                ))
            {
                output = mention.replace_all(&output, regex::NoExpand(&own.name)).into_owned();
            }
        }
        text::escape_lines(output)
    }
}
