//! The files that a package adds to every submission.

use crate::import::draft::{Draft, Outcome};
use crate::language::Languages;

pub fn read(draft: &mut Draft, languages: &Languages) -> Outcome {
    let root = draft.package.join("include");
    let (mut drivers, mut libraries) = (toml::Table::new(), toml::Table::new());
    for language in languages.iter() {
        let names = [language.id.clone(), format!("{}3", language.id), "default".to_owned()];
        let Some(folder) = names.iter().map(|name| root.join(name)).find(|folder| folder.is_dir())
        else {
            continue;
        };
        let mut files = Vec::new();
        for file in draft.files(&folder) {
            let stem = file
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .trim_matches('_')
                .to_lowercase();
            let starts = language.takes(&file)
                && !languages.is_companion(&file)
                && (stem == "main" || language.has_entry(&draft.read(&file)?));
            files.push((!starts, draft.copy_program(&file, &draft.name(&file))?));
        }
        files.sort();
        let Some((is_library, _)) = files.first() else { continue };
        let table = if *is_library { &mut libraries } else { &mut drivers };
        table.insert(
            language.id.clone(),
            files.into_iter().map(|(_, name)| name).collect::<Vec<_>>().into(),
        );
    }
    // A language with no driver takes whole programs.
    if !drivers.is_empty() && !draft.settings.contains_key("languages") {
        draft.set(
            "languages",
            languages.iter().map(|language| language.id.as_str()).collect::<Vec<_>>(),
        );
    }
    for (key, table) in [("drivers", drivers), ("libraries", libraries)]
        .into_iter()
        .filter(|(_, table)| !table.is_empty())
    {
        draft.set(key, table);
    }
    Ok(())
}
