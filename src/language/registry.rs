//! A course's languages: the built-in ones, with its own changes and additions.

use std::sync::Arc;

use super::Language;
use crate::document::{self, Mistake, Table};

/// What each platform changes in the built-in languages.
const OVERLAYS: [(&str, &str); 2] =
    [("macos", include_str!("macos.toml")), ("windows", include_str!("windows.toml"))];

#[derive(Clone)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    pub fn builtin() -> Self {
        Self::builtin_on(std::env::consts::OS)
    }

    fn builtin_on(platform: &str) -> Self {
        let overlay = OVERLAYS.iter().find(|(name, _)| *name == platform).map(|(_, text)| *text);
        let mut languages = Languages(Vec::new());
        for text in [include_str!("builtin.toml")].into_iter().chain(overlay) {
            let read = |root: &Table| {
                languages.apply(&root.get("languages")?.table()?, true);
                Some(())
            };
            document::read(text, read).expect("the built-in languages are checked by a test");
        }
        languages
    }

    /// Changes the languages that a course's `[languages]` table names, and adds the others.
    pub fn update(&mut self, table: &Table) {
        self.apply(table, false);
    }

    /// Every language that `python3` runs takes its Python from this virtual environment.
    pub fn use_python_of(&mut self, environment: &std::path::Path) {
        for language in &mut self.0 {
            Arc::make_mut(language).python_environment = Some(environment.to_owned());
        }
    }

    fn apply(&mut self, languages: &Table, trusted: bool) {
        for entry in languages.entries() {
            let Some(table) = entry.table() else { continue };
            if let Some(known) = self.0.iter_mut().find(|language| language.id == entry.key) {
                Arc::make_mut(known).update(&table, trusted);
                continue;
            }
            let mut language = Language::plain(&crate::text::escape(entry.key), Vec::new());
            language.update(&table, trusted);
            if !table.has("extensions") || !table.has("run") {
                let known: Vec<&str> = self.0.iter().map(|language| language.id.as_str()).collect();
                let message = format!(
                    "`{}` is not a built-in language, so it needs `extensions` and `run`",
                    entry.key
                );
                entry.document.report(
                    Mistake::new(entry.key_span.clone(), message).suggest(entry.key, &known),
                );
            }
            // A course's own language takes its extensions over from a built-in one.
            self.0.insert(if trusted { self.0.len() } else { 0 }, Arc::new(language));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    /// Whether a file is a header or the like, and no program of its own.
    pub fn is_companion(&self, path: &std::path::Path) -> bool {
        self.iter()
            .flat_map(|language| &language.companions)
            .any(|own| crate::text::has_extension(path, own))
    }

    pub fn by_id(&self, id: &str) -> Option<&Arc<Language>> {
        self.iter().find(|language| language.id == id)
    }

    /// The languages that a file with this extension may be in, likeliest first.
    pub fn for_extension(&self, extension: &str) -> Vec<&Arc<Language>> {
        let spellings = [extension.to_lowercase(), extension.to_owned()];
        spellings
            .iter()
            .flat_map(|spelling| {
                self.iter().filter(|language| language.extensions.contains(spelling))
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::error_patterns::FAMILIES;

    #[test]
    fn each_platform_s_overlay_links_a_large_stack() {
        for (platform, _) in OVERLAYS {
            let languages = Languages::builtin_on(platform);
            for id in ["c", "cpp", "rust"] {
                let language = languages.by_id(id).unwrap();
                assert!(
                    language.build.concat().to_lowercase().contains("stack"),
                    "{platform} {id}"
                );
                assert_eq!(!language.debug_build.is_empty(), platform == "macos" || id == "rust");
            }
        }
    }

    #[test]
    fn the_built_in_languages_pass_the_checks_that_a_course_s_own_must() {
        let check = |root: &Table| {
            Languages::builtin().update(&root.get("languages")?.table()?);
            Some(())
        };
        assert_eq!(document::read(include_str!("builtin.toml"), check), Ok(()));
        for language in Languages::builtin().iter() {
            assert!(
                FAMILIES.contains_key(language.errors.as_ref().unwrap())
                    && language.probe.is_some()
            );
        }
    }
}
