//! The tree under `data/`, and where its tests go.

use std::path::{Path, PathBuf};

use serde_json::Value as Yaml;

use super::scoring::{Group, Scoring};
use super::{read_yaml, words};
use crate::document::BadFile;
use crate::import::draft::{Draft, Outcome, table};
use crate::text;

const MAX_DEPTH: usize = 8;

/// The keys that hold for a folder only, in the current format.
const NOT_INHERITED: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];

pub struct Node {
    pub folder: PathBuf,
    /// With what it inherits.
    pub settings: Yaml,
    /// The name of its own settings file.
    pub settings_file: Option<&'static str>,
    pub inputs: Vec<PathBuf>,
    pub children: Vec<Node>,
    /// From `problem.yaml`, for every folder.
    common_flags: Vec<String>,
}

/// The arguments of the validators.
#[derive(Clone, Default, PartialEq)]
pub struct Flags {
    pub input: Vec<String>,
    pub output: Vec<String>,
}

impl Node {
    pub fn read(draft: &mut Draft, common_flags: Vec<String>) -> Outcome<Node> {
        Self::read_under(draft, &draft.package.join("data"), &Yaml::Null, &common_flags, 0)
    }

    fn read_under(
        draft: &mut Draft,
        folder: &Path,
        above: &Yaml,
        common_flags: &[String],
        depth: usize,
    ) -> Outcome<Node> {
        if depth > MAX_DEPTH {
            return Err(BadFile::whole(
                folder,
                format!("tests may be at most {MAX_DEPTH} folders deep"),
            ));
        }
        let mut settings = above.as_object().cloned().unwrap_or_default();
        settings.retain(|key, _| !NOT_INHERITED.contains(&key.as_str()));
        let settings_file = ["test_group.yaml", "testdata.yaml"]
            .into_iter()
            .find(|name| folder.join(name).is_file());
        if let Some(name) = settings_file {
            settings.extend(
                read_yaml(draft, &folder.join(name))?.as_object().cloned().unwrap_or_default(),
            );
        }
        // Drafts of the current format had these under `scoring`.
        let drafted = settings.remove("scoring").unwrap_or_default();
        for (key, draft_key) in
            NOT_INHERITED.into_iter().zip(["score", "aggregation", "require_pass"])
        {
            settings.extend(drafted.get(draft_key).map(|value| (key.to_owned(), value.clone())));
        }
        let settings = Yaml::Object(settings);
        if !words(&settings["args"]).is_empty() {
            draft.note(format!("{}: submissions are not given `args`", draft.name(folder)));
        }
        let (mut inputs, mut children) = (Vec::new(), Vec::new());
        for path in text::entries(folder) {
            let is_wanted = depth > 0 || path.ends_with("sample") || path.ends_with("secret");
            if path.is_dir() && is_wanted && !text::has_extension(&path, "files") {
                children.push(Self::read_under(draft, &path, &settings, common_flags, depth + 1)?);
            } else if depth > 0
                && text::has_extension(&path, "in")
                && !draft.files(&path).is_empty()
            {
                inputs.push(path);
            }
        }
        children.retain(|child| !child.all_inputs().is_empty());
        Ok(Node {
            folder: folder.to_owned(),
            settings,
            settings_file,
            inputs,
            children,
            common_flags: common_flags.to_vec(),
        })
    }

    pub fn all(&self) -> Vec<&Node> {
        [self].into_iter().chain(self.children.iter().flat_map(Node::all)).collect()
    }

    pub fn all_inputs(&self) -> Vec<&PathBuf> {
        self.all().into_iter().flat_map(|node| &node.inputs).collect()
    }

    pub fn has_legacy_settings(&self) -> bool {
        let scores = |node: &&Node| {
            ["accept_score", "grader_flags", "range"]
                .iter()
                .any(|key| !node.settings[key].is_null())
        };
        self.all().iter().any(scores)
    }

    pub fn child(&self, name: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.folder.ends_with(name))
    }

    pub fn flags(&self) -> Flags {
        let either = |role: &str| {
            let given = ["flags", "args"]
                .map(|ending| &self.settings[format!("{role}_validator_{ending}")]);
            // A map gives each validator its own; with one validator, that is the same thing.
            given
                .into_iter()
                .flat_map(|given| {
                    words(
                        given
                            .as_object()
                            .and_then(|each| each.get("flags").or(each.values().next()))
                            .unwrap_or(given),
                    )
                })
                .collect()
        };
        Flags {
            input: either("input"),
            output: [self.common_flags.clone(), either("output")].concat(),
        }
    }
}

/// Copies the tests, and sets the groups. Returns the flags that all tests share.
pub fn place(
    draft: &mut Draft,
    root: &Node,
    scoring: Scoring,
    has_referee: bool,
    is_interactive: bool,
) -> Outcome<Flags> {
    let with_tests: Vec<&Node> =
        root.all().into_iter().filter(|node| !node.inputs.is_empty()).collect();
    let Some(last) = with_tests.last() else {
        return Err(BadFile::whole(
            &root.folder,
            "there are no `.in` files in sample/ or secret/; if the package generates its tests, do that first",
        ));
    };
    let mut shared = last.flags();
    let differ = |side: fn(Flags) -> Vec<String>| {
        with_tests.iter().any(|node| side(node.flags()) != side(last.flags()))
    };
    let (inputs_differ, mut outputs_differ) =
        (differ(|flags| flags.input), differ(|flags| flags.output));
    if outputs_differ && !has_referee {
        draft.note(format!(
            "groups compare in different ways, and all now compare as {} does",
            draft.name(&last.folder)
        ));
        outputs_differ = false;
    }
    shared.input.retain(|_| !inputs_differ);
    shared.output.retain(|_| !outputs_differ);

    let samples = root.child("sample");
    let mut groups =
        root.child("secret").map_or(Vec::new(), |secret| scoring.groups(draft, secret));
    if let ([only], false) = (&groups[..], inputs_differ || outputs_differ || scoring.is_scored) {
        copy_tests(draft, &only.inputs, &only.node.folder, "tests", is_interactive)?;
        groups.clear();
    }
    if let Some(node) = samples {
        copy_tests(draft, &node.all_inputs(), &node.folder, "samples", is_interactive)?;
        if !groups.is_empty() {
            groups.insert(0, Group::new("sample", node, Vec::new()));
        }
    }
    for transcript in draft
        .files(&root.folder.join("sample"))
        .iter()
        .filter(|file| text::has_extension(file, "interaction"))
    {
        draft.copy(transcript, &format!("samples/{}", text::name_of(transcript)))?;
    }
    let names: Vec<String> = groups.iter().map(|group| group.name.clone()).collect();
    let mut tables = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        copy_tests(
            draft,
            &group.inputs,
            &group.node.folder,
            &format!("tests/{}", group.name),
            is_interactive,
        )?;
        // A pass-fail problem gives its points for all groups together.
        let is_total = !scoring.is_scored && index + 1 == groups.len();
        let mut entry = table([
            ("name", group.name.as_str().into()),
            ("points", if is_total { 100.0 } else { group.points }.into()),
        ]);
        let requires: Vec<String> = names[..index]
            .iter()
            .filter(|name| is_total || group.requires.contains(name))
            .cloned()
            .collect();
        let flags = group.node.flags();
        let optional = [
            (group.inputs.is_empty(), "samples", true.into()),
            (group.per_test, "scoring", "per-test".into()),
            (!requires.is_empty(), "requires", requires.into()),
            (inputs_differ && !flags.input.is_empty(), "validator_args", flags.input.into()),
            (outputs_differ && !flags.output.is_empty(), "checker_args", flags.output.into()),
        ];
        entry.extend(
            optional
                .into_iter()
                .filter(|(is_set, ..)| *is_set)
                .map(|(_, key, value)| (key.to_owned(), value)),
        );
        tables.push(entry);
    }
    if !tables.is_empty() {
        draft.set("groups", tables);
    }
    Ok(shared)
}

fn copy_tests(
    draft: &mut Draft,
    inputs: &[&PathBuf],
    from: &Path,
    to: &str,
    is_interactive: bool,
) -> Outcome {
    for input in inputs {
        let answer = input.with_extension("ans");
        let name = format!(
            "{to}/{}",
            text::slashed(&input.strip_prefix(from).unwrap_or(input).with_extension(""))
        );
        if draft.files(&answer).is_empty() && !is_interactive {
            draft.note(format!("{}: left out, since it has no `.ans` file", draft.name(input)));
            draft.pass_over(input);
            continue;
        }
        draft.copy(input, &format!("{name}.in"))?;
        draft.copy(&answer, &format!("{name}.ans"))?;
        let own = read_yaml(draft, &input.with_extension("yaml"))?;
        if ["args", "output_validator_args", "input_validator_args"]
            .iter()
            .any(|key| !own[key].is_null())
        {
            draft.note(format!(
                "{}: the arguments of a single test are not carried over",
                draft.name(&input.with_extension("yaml"))
            ));
        }
    }
    Ok(())
}
