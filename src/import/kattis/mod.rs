//! Reads a Kattis, ICPC or DOMjudge package. Drafts of the format mix the legacy layout with the
//! current one, so each part goes by which files exist.

mod data;
mod flags;
mod scoring;
mod submissions;

use std::path::Path;

use serde_json::Value as Yaml;
use toml::Value;

use super::draft::{Draft, Outcome, table};
use super::latex;
use crate::document::BadFile;
use crate::language::Languages;
use crate::text;

pub use submissions::expected_results;

pub fn is_package(folder: &Path) -> bool {
    ["data/secret", "data/sample"].iter().any(|name| folder.join(name).is_dir())
        || folder.join("problem.yaml").is_file()
}

/// A file that is not there is empty.
fn read_yaml(draft: &mut Draft, path: &Path) -> Outcome<Yaml> {
    if !path.is_file() {
        return Ok(Yaml::Null);
    }
    let content = draft.read(path)?;
    serde_saphyr::from_str(&content).map_err(|error| {
        BadFile::whole(
            path,
            format!("not valid YAML: {}", error.to_string().lines().next().unwrap_or("")),
        )
    })
}

fn scalar(value: &Yaml) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A list, or the words of a string.
fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Null => Vec::new(),
        Yaml::Array(items) => items.iter().map(scalar).collect(),
        _ => scalar(value).split_whitespace().map(str::to_owned).collect(),
    }
}

fn number(value: &Yaml) -> Option<f64> {
    scalar(value).parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn read(draft: &mut Draft, languages: &Languages) -> Outcome {
    let path = draft.package.join("problem.yaml");
    let about = read_yaml(draft, &path)?;
    let kinds = [words(&about["type"]), words(&about["validation"])].concat();
    let is = |kind: &str| kinds.iter().any(|own| own == kind);
    if let Some(kind) = ["multi-pass", "submit-answer"].into_iter().find(|kind| is(kind)) {
        return Err(BadFile::whole(&path, format!("leastcase cannot judge a {kind} problem")));
    }
    for (name, constant) in about["constants"].as_object().into_iter().flatten() {
        let variants = constant
            .as_object()
            .cloned()
            .unwrap_or_else(|| [("value".to_owned(), constant.clone())].into_iter().collect());
        draft.constants.extend(variants.get("value").map(|value| (name.clone(), scalar(value))));
        draft.constants.extend(
            variants.iter().map(|(variant, value)| (format!("{name}.{variant}"), scalar(value))),
        );
    }
    let is_legacy =
        !about["problem_format_version"].as_str().is_some_and(|version| version.starts_with("20"));
    limits(draft, &about["limits"], is_legacy);
    let title = statement(draft, &about)?;
    let name = about["name"]
        .as_object()
        .map_or(Some(&about["name"]), |names| names.get("en").or(names.values().next()));
    if let Some(title) = name.filter(|name| !name.is_null()).map(scalar).or(title) {
        draft.set("title", title);
    }
    super::extras::domjudge_settings(draft)?;

    // A legacy package may hold an output validator that it does not use.
    let is_custom = !is_legacy || is("custom") || is("interactive");
    let referee = if is_custom { output_validator(draft, languages)? } else { None };
    if referee.is_none() && (is("custom") || is("interactive")) {
        return Err(BadFile::whole(
            &path,
            "it asks for an output validator, but the package has none",
        ));
    }
    let tree = data::Node::read(draft, words(&about["validator_flags"]))?;
    let scoring = scoring::Scoring {
        is_scored: is("scoring"),
        is_legacy: is_legacy || tree.has_legacy_settings(),
        referee_scores: is("score"),
    };
    let shared = data::place(draft, &tree, scoring, referee.is_some(), is("interactive"))?;
    match referee {
        Some(program) => draft.set(
            if is("interactive") { "interactor" } else { "checker" },
            kattis_program(program, shared.output),
        ),
        None => flags::set_comparison(draft, &shared.output),
    }
    input_validators(draft, languages, &shared.input)?;
    included_files(draft, languages)?;
    submissions::read(draft)?;
    for key in ["languages", "allow_file_writing"]
        .into_iter()
        .filter(|key| !about[key].is_null() && about[key] != "all")
    {
        draft.note(format!("problem.yaml: `{key}` has no counterpart"));
    }
    Ok(())
}

fn limits(draft: &mut Draft, limits: &Yaml, is_legacy: bool) {
    let mebibytes = |size: f64| format!("{size} MiB");
    draft.set("memory_limit", mebibytes(number(&limits["memory"]).unwrap_or(2048.0)));
    if let Some(output) = number(&limits["output"]) {
        draft.set("output_limit", mebibytes(output.min(1024.0)));
    }
    if let Some(seconds) = number(&limits["time_limit"]) {
        draft.set_seconds(seconds);
    }
    let multiplier = number(&limits["time_multiplier"])
        .or(number(&limits["time_multipliers"]["ac_to_time_limit"]));
    let step = number(&limits["time_resolution"]).filter(|step| *step >= 0.01);
    draft.time_rule = (
        multiplier.unwrap_or(if is_legacy { 5.0 } else { 2.0 }).clamp(1.0, 1000.0),
        step.unwrap_or(1.0),
    );
}

/// Returns the title that the statement gives, if any.
fn statement(draft: &mut Draft, about: &Yaml) -> Outcome<Option<String>> {
    for (from, to) in [("attachments", "attachments"), ("solution", "editorial")] {
        draft.copy(&draft.package.join(from), to)?;
    }
    let Some(folder) = draft.find(&["statement", "problem_statement"]) else {
        return super::extras::statement(draft).map(|()| None);
    };
    draft.copy(&folder, "statement")?;
    let rank = |file: &Path| {
        let name = text::name_of(file);
        let (stem, extension) = name.strip_prefix("problem")?.rsplit_once('.')?;
        Some((
            !["", ".en"].contains(&stem),
            ["md", "tex"].iter().position(|known| *known == extension)?,
        ))
    };
    let Some((_, file)) =
        draft.files(&folder).into_iter().filter_map(|file| Some((rank(&file)?, file))).min()
    else {
        draft.note("the statement is neither Markdown nor LaTeX, so it is only in statement/");
        return Ok(None);
    };
    let mut content = draft.read(&file)?;
    let mut title = None;
    if text::has_extension(&file, "tex") {
        (title, content) = latex::to_markdown(&content, &draft.constants);
        draft.note(format!("{}: turned into statement.md, whose figures and tables need a look; the original is in statement/", draft.name(&file)));
    }
    let credits =
        ["source", "author", "credits", "rights_owner", "license"].map(|key| (key, &about[key]));
    let credit = |(key, value): (&str, &Yaml)| {
        (!value.is_null()).then(|| {
            format!(
                "{}: {}.",
                key.replace('_', " "),
                scalar(value).replace(['"', '{', '}', '[', ']'], "")
            )
        })
    };
    let credits: Vec<String> = credits.into_iter().filter_map(credit).collect();
    draft.write("statement.md", &format!("{}\n\n{}\n", content.trim(), credits.join(" ")))?;
    Ok(title)
}

fn kattis_program(program: String, arguments: Vec<String>) -> Value {
    let mut entry = table([("program", program.into()), ("style", "kattis".into())]);
    if !arguments.is_empty() {
        entry.insert("args".to_owned(), arguments.into());
    }
    entry.into()
}

/// `build` and `run` scripts nearly always just compile the sources beside them.
fn copy_referee(draft: &mut Draft, from: &Path, to: &str) -> Outcome<String> {
    for script in
        ["build", "run"].map(|name| from.join(name)).iter().filter(|script| script.is_file())
    {
        draft.note(format!(
            "{}: not run; the sources beside it are built in the usual way",
            draft.name(script)
        ));
    }
    draft.copy_program(from, to)
}

fn output_validator(draft: &mut Draft, languages: &Languages) -> Outcome<Option<String>> {
    let Some(folder) = draft.find(&["output_validator", "output_validators"]) else {
        return Ok(None);
    };
    let mut programs = text::entries(&folder);
    programs.retain(|path| path.is_dir() || languages.identify(path).is_some());
    if folder.ends_with("output_validator") && !matches!(&programs[..], [only] if only.is_dir()) {
        programs = vec![folder];
    }
    let [program, others @ ..] = &programs[..] else { return Ok(None) };
    if let Some(other) = others.first() {
        return Err(BadFile::whole(
            other,
            "the package has several output validators, and leastcase takes one; merge them, or remove all but one",
        ));
    }
    let name = if program.is_dir() {
        "checker".to_owned()
    } else {
        format!("checker/{}", text::name_of(program))
    };
    copy_referee(draft, program, &name).map(Some)
}

fn input_validators(draft: &mut Draft, languages: &Languages, arguments: &[String]) -> Outcome {
    let folders =
        ["input_validators", "input_format_validators"].map(|name| draft.package.join(name));
    for path in folders
        .iter()
        .flat_map(|folder| text::entries(folder))
        .filter(|path| !languages.is_companion(path))
    {
        if path.is_dir() || languages.identify(&path).is_some() {
            let name = copy_referee(draft, &path, &format!("validators/{}", text::name_of(&path)))?;
            draft.validators.push(kattis_program(name, arguments.to_vec()));
        } else {
            draft.pass_over(&path);
            draft.note(format!("{}: a validator in no known language", draft.name(&path)));
        }
    }
    Ok(())
}

fn included_files(draft: &mut Draft, languages: &Languages) -> Outcome {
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
    for (key, table) in [("drivers", drivers), ("libraries", libraries)]
        .into_iter()
        .filter(|(_, table)| !table.is_empty())
    {
        draft.set(key, table);
    }
    Ok(())
}
