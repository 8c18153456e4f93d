//! The keys of the two settings files, with their types and meanings. The JSON Schemas and the
//! editor's completion and hover come from here, and a test holds the loaders to it.

use serde_json::{Map, Value, json};

use Type::*;

pub struct Setting {
    pub name: &'static str,
    pub kind: Type,
    pub meaning: &'static str,
    required: bool,
}

pub enum Type {
    Text,
    Flag,
    Number,
    Choice(&'static [&'static str]),
    Table(&'static [Setting]),
    /// A table whose keys the author chooses.
    Named(&'static Type),
    /// A list, or a lone item.
    Several(&'static Type),
    AnyOf(&'static [Type]),
}

const fn key(name: &'static str, kind: Type, meaning: &'static str) -> Setting {
    Setting { name, kind, meaning, required: false }
}

const fn required(name: &'static str, kind: Type, meaning: &'static str) -> Setting {
    Setting { name, kind, meaning, required: true }
}

const FORMULA: Type = AnyOf(&[Number, Text]);
const TEXTS: Type = Several(&Text);
const LENGTH: Type = AnyOf(&[Number, Text, Table(&[MIN, MAX])]);

const CONTENT: Type = AnyOf(&[
    Text,
    Table(&[required("from", Text, "A file in the problem's folder, byte for byte.")]),
]);

const VERSION: Setting =
    key("version", Number, "The version of this file's format. The default is 1.");
const MIN: Setting =
    key("min", FORMULA, "The least value: a number, or a formula over earlier values.");
const MAX: Setting =
    key("max", FORMULA, "The greatest value: a number, or a formula over earlier values.");
const DECIMALS: Setting = key("decimals", Number, "How many decimal places the number has.");
const NEAR: Setting = key(
    "near",
    Several(&FORMULA),
    "Where the answer changes. Tests favour these values and their neighbours.",
);

const SCORING: Setting = key(
    "scoring",
    Choice(&["all-or-nothing", "per-test"]),
    "Whether points need every test to pass, or are shared among the tests.",
);

const CHECKER_SCORES: Setting = key(
    "checker_scores",
    Choice(&["capped", "strict", "ignore", "sum", "average"]),
    "What becomes of the scores that the checker gives to tests. The default is \"capped\".",
);

#[rustfmt::skip]
const REFEREE: Type = AnyOf(&[Text, Table(&[
    required("program", Text, "Its file or folder."),
    key("style", Choice(&["kattis", "testlib"]), "Its arguments and exit codes. The default is \"testlib\" if it includes testlib.h."),
    key("args", TEXTS, "More arguments."),
    key("out_of", Number, "The testlib score that earns all the points. The default is 100 for _pc, and 1 for quitp."),
    key("private_messages", Flag, "Students see only teammessage.txt, never judgemessage.txt or standard error."),
    key("time_limit", Text, "CPU time for each of its runs. The default is 5 times the problem's, and at least 10 s."),
    key("memory_limit", Text, "Memory for each of its runs. The default is the problem's, and at least 2 GiB."),
])]);

#[rustfmt::skip]
pub const PROBLEM: Setting = key("problem.toml", Table(&[
    VERSION,
    required("title", Text, "The problem's name."),
    required("time_limit", Text, "CPU time for each test, such as \"1s\" or \"500ms\"."),
    required("memory_limit", Text, "Memory for each test, such as \"256 MiB\"."),
    key("reference", Text, "The file of a right solution, which gives the answers that are not given."),
    key("spare_references", TEXTS, "Right solutions in other languages. The first that can run stands in for a reference that cannot."),
    key("brute_force", Text, "The file of a slow solution that is plainly right."),
    key("checker", REFEREE, "A program that judges the output, where many are right."),
    key("interactor", REFEREE, "A program that reads the input and talks with the submission."),
    key("validator", Several(&REFEREE), "Programs that say whether an input is valid."),
    key("drivers", Named(&TEXTS), "For each language, files added to a submission. The program starts in the first."),
    key("libraries", Named(&TEXTS), "For each language, files added to a submission, which starts itself."),
    key("ladder", Text, "A file of tiny inputs with answers, which `leastcase pack` writes."),
    key("hidden_points", Number, "What the groups that `leastcase pack` left out are worth."),
    SCORING,
    CHECKER_SCORES,
    key("languages", TEXTS, "The ids of the languages that it may be solved in. The default is all."),
    key("source_limit", Text, "The largest size of a submission's source, such as \"128 KiB\"."),
    key("output_limit", Text, "The most output for a test. The default is 8 MiB, or 4 times the answer."),
    key("compare", Choice(&["lines", "tokens", "exact"]), "What counts in the output. The default is \"lines\"."),
    key("prompts", Choice(&["compare", "ignore"]), "Whether what a program prints to ask for input counts. The default is \"compare\"."),
    key("ignore_case", Flag, "Letters match in either case."),
    key("any_order", Flag, "Lines may come in any order."),
    key("tolerance", AnyOf(&[Number, Table(&[
        key("absolute", Number, "The largest difference from the answer."),
        key("relative", Number, "The largest difference, as a share of the answer."),
    ])]), "How far a number in the output may be from the answer."),
    key("input", Table(&[
        key("layout", Text, "The input line by line: names, fixed words, `repeat n:`, `repeat t until eof:`, `either` and `or`. Required unless there are `args` or `files`."),
        key("args", Text, "The layout of the program's arguments. Each word is one argument."),
        key("files", Named(&Text), "The layout of each file in its working folder, by name."),
        required("values", Named(&Table(VALUE)), "What each name in the layout may be."),
        key("rules", TEXTS, "Further conditions, such as \"u != v\" or \"sum(n) <= 200000\"."),
        key("generate", Flag, "With false, the declaration only validates, and no input is made up."),
    ]), "The input's format, from which come the tests, the validator and the shrinker."),
    key("groups", Several(&Table(&[
        required("name", Text, "The group's name, and that of its folder under tests/."),
        required("points", Number, "What the group is worth."),
        SCORING,
        CHECKER_SCORES,
        key("hidden", Flag, "Students see no data of its tests."),
        key("requires", TEXTS, "Earlier groups that must pass for this one to score. What they require does not count."),
        key("samples", Flag, "The samples count towards this group, not the last."),
        key("checker_args", TEXTS, "More arguments for the checker or the interactor."),
        key("validator_args", AnyOf(&[TEXTS, Named(&TEXTS)]), "More arguments for all validators, or for each by its program's name."),
        key("limits", Named(&LENGTH), "Tighter bounds: a number lowers a maximum."),
        key("hint", Text, "Shown to a student whose first failing test is in this group."),
    ])), "Groups of tests, each with its own points."),
    key("data", TEXTS, "Files and folders of the problem that lie in the working folder of every run."),
    key("cases", Several(&Table(&[
        required("name", Text, "What the case is about, as the checklist shows it."),
        key("args", TEXTS, "The program's arguments."),
        key("stdin", CONTENT, "Its standard input."),
        key("files", Named(&CONTENT), "The files in its working folder, by name."),
        key("stdout", CONTENT, "The output that is expected. The default is the reference's."),
        key("stdout_contains", TEXTS, "Text that the output must hold, in place of being the reference's."),
        key("stdout_matches", TEXTS, "A regular expression that must be found in the output, in place of its being the reference's."),
        key("stderr_contains", TEXTS, "Text that standard error must hold."),
        key("stderr_matches", TEXTS, "A regular expression that must be found in standard error."),
        key("writes", Named(&CONTENT), "The files that it must leave, by name. The default is those that the reference writes."),
        key("exit", Number, "The exit code that is expected. The default is the reference's, or 0."),
        key("group", Text, "The group whose points it shares. The default is the last."),
        key("points", Number, "What it earns by itself, in place of a share of a group's points."),
        key("hint", Text, "Shown to a student whose first failure is this case."),
        key("hidden", Flag, "Students see neither its name nor its data."),
    ])), "Named cases, with arguments, files and exit codes."),
    key("generators", Several(&Table(&[
        required("program", Text, "The file of a program that prints one input."),
        key("args", TEXTS, "The arguments of each test. {seed} becomes a number."),
        key("count", Number, "How many tests to make for each entry of `args`."),
        key("group", Text, "The group that gets the tests. The default is the last."),
    ])), "Programs that make tests which the declaration cannot describe."),
]), "A leastcase problem.");

#[rustfmt::skip]
const VALUE: &[Setting] = &[
    MIN, MAX, DECIMALS, NEAR,
    key("one_of", Several(&FORMULA), "One of these words."),
    key("alphabet", Text, "The letters of a string or a grid, such as \"a-z0-9\"."),
    key("length", LENGTH, "A string's length; a table if the input does not state it."),
    key("once", Text, "Letters that occur exactly once."),
    key("list", LENGTH, "A list of this length; a table if the input does not state it."),
    key("sorted", AnyOf(&[Flag, Choice(&["ascending", "descending"])]), "The list is in order."),
    key("distinct", Flag, "No item occurs twice."),
    key("per_line", Flag, "Each item has a line of its own."),
    key("permutation", FORMULA, "A permutation of this length."),
    key("grid", Several(&FORMULA), "A grid of these rows and columns."),
    key("tree", FORMULA, "A tree with this many nodes."),
    key("as", Choice(&["edges", "parents"]), "An edge on each line, or one line of parents."),
    key("parents_first", Flag, "Each parent has a smaller number than its child."),
    key("graph", FORMULA, "A graph with this many nodes."),
    key("edges", FORMULA, "How many edges the graph has."),
    key("simple", Flag, "No loops, and no edge twice. The default is true."),
    key("connected", Flag, "A path joins any two nodes, ignoring directions."),
    key("acyclic", Flag, "There is no cycle."),
    key("directed", Flag, "Edges have a direction; in a tree, away from the root."),
    key("weight", Table(&[MIN, MAX, DECIMALS, NEAR]), "A number after each edge."),
    key("first", Number, "The first number: 0, or by default 1."),
    key("node_of", Text, "A node of this tree or graph."),
    key("edge_of", Text, "The two ends of an edge of this tree or graph."),
];

#[rustfmt::skip]
pub const COURSE: Setting = key("leastcase.toml", Table(&[
    VERSION,
    key("aliases", Named(&TEXTS), "For each problem, other names that students' files may have."),
    key("build", Table(&[
        key("time_limit", Text, "CPU time for a build. The default is \"30s\"."),
        key("memory_limit", Text, "Memory for a build. The default is \"2 GiB\"."),
    ]), "Limits on building a program."),
    key("languages", Named(&Table(&[
        key("name", Text, "The name in messages."),
        key("extensions", TEXTS, "The extensions of its source files."),
        key("build", TEXTS, "The command that builds {sources} into {out}."),
        key("run", TEXTS, "The command that runs the program from {folder}."),
        key("quick_run", TEXTS, "A command that starts faster than `run`, used only while shrinking."),
        key("env", TEXTS, "Environment variables, as NAME=value."),
        key("time_factor", Number, "Multiplies every time limit."),
        key("extra_memory", Text, "Added to every memory limit, for the runtime itself."),
        key("probe", Text, "A program that does nothing, to tell a broken toolchain from a student's fault."),
        key("errors", Choice(&["gcc", "rust", "python", "java", "node"]), "Whose error messages it has."),
        key("debug_build", TEXTS, "A build with sanitizers or line numbers."),
        key("precompiled_header", Text, "A C++ header that GCC compiles once for all builds, or \"\" for none."),
        key("debug_wrong_answers", Flag, "Also run the debug build on a wrong answer."),
        key("explain_runs", Number, "How many runs shrinking may use."),
        key("fast_io", Text, "Advice for a program whose input or output is slow."),
        key("interpreters", TEXTS, "Names in a #! line that mean this language."),
        key("companions", TEXTS, "Extensions of files that are passed along but not compiled."),
        key("syntax", Choice(&["c", "cpp", "java", "javascript", "python", "rust"]), "The built-in parser that finds a source's start and its imports."),
        key("entry", Text, "A regular expression that finds the file in which a program starts."),
        key("imports", Text, "A regular expression whose first group names a file that a source needs."),
        key("recognise", Text, "A regular expression that decides between languages with one extension."),
        key("saved_as", Named(&Text), "An extension that a source gets if it matches the regular expression."),
        key("encoding_comment", Text, "A regular expression whose first group names a source's encoding."),
        key("java_names", Flag, "Name files after their public class, and find the class with main."),
    ])), "Changes to built-in languages, and new ones."),
]), "The settings of a leastcase course.");

impl Setting {
    pub fn json_schema(&self) -> Value {
        let mut schema =
            json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": self.name});
        schema.as_object_mut().expect("an object").extend(self.described());
        schema
    }

    fn described(&self) -> Map<String, Value> {
        let mut schema = Map::from_iter([("description".to_owned(), self.meaning.into())]);
        schema.extend(self.kind.json_schema().as_object().cloned().unwrap_or_default());
        schema
    }
}

impl Type {
    fn json_schema(&self) -> Value {
        match self {
            Text => json!({"type": "string"}),
            Flag => json!({"type": "boolean"}),
            Number => json!({"type": "number"}),
            Choice(words) => json!({"enum": words}),
            Named(each) => json!({"type": "object", "additionalProperties": each.json_schema()}),
            Several(item) => {
                json!({"anyOf": [{"type": "array", "items": item.json_schema()}, item.json_schema()]})
            }
            AnyOf(kinds) => {
                json!({"anyOf": kinds.iter().map(Type::json_schema).collect::<Vec<_>>()})
            }
            Table(keys) => json!({
                "type": "object",
                "properties": keys.iter().map(|key| (key.name.to_owned(), key.described().into())).collect::<Map<_, _>>(),
                "required": keys.iter().filter(|key| key.required).map(|key| key.name).collect::<Vec<_>>(),
                "additionalProperties": false,
            }),
        }
    }

    /// The type of what lies under these keys.
    pub fn at(&self, path: &[impl AsRef<str>]) -> Option<&Type> {
        let Some((first, rest)) = path.split_first() else { return Some(self) };
        match self {
            Named(each) => each.at(rest),
            _ => self.keys().iter().find(|key| key.name == first.as_ref())?.kind.at(rest),
        }
    }

    /// The keys that it has when it is written as a table.
    pub fn keys(&self) -> &'static [Setting] {
        match self {
            Table(keys) => keys,
            Several(item) => item.keys(),
            AnyOf(kinds) => {
                kinds.iter().map(Type::keys).find(|keys| !keys.is_empty()).unwrap_or(&[])
            }
            _ => &[],
        }
    }

    /// The values that it can have, as TOML, where they can be listed.
    pub fn choices(&self) -> Vec<String> {
        match self {
            Flag => vec!["true".to_owned(), "false".to_owned()],
            Choice(words) => words.iter().map(|word| format!("\"{word}\"")).collect(),
            AnyOf(kinds) => kinds.iter().flat_map(Type::choices).collect(),
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;
    use crate::problem::Course;

    /// A loader lists the keys that it knows when it meets one that is like none of them.
    #[test]
    fn the_loaders_know_exactly_these_keys() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/formats/v1");
        let (problems, definition) =
            (root.join("problems"), root.join("problems/sum/problem.toml"));
        let course = Course::open(&problems).unwrap();
        let shapes = [
            "",
            "list = 1",
            "list = 1\nalphabet = 'a'",
            "alphabet = 'a'",
            "permutation = 1",
            "grid = [1, 1]",
            "tree = 1",
            "graph = 1",
        ];
        let places: [(&Setting, &str, &[&str]); 12] = [
            (&PROBLEM, "", &[""]),
            (&PROBLEM, "tolerance", &[""]),
            (&PROBLEM, "checker", &[""]),
            (&PROBLEM, "input", &[""]),
            (&PROBLEM, "groups", &[""]),
            (&PROBLEM, "cases", &[""]),
            (&PROBLEM, "generators", &[""]),
            (&PROBLEM, "input.values.x", &shapes),
            (&PROBLEM, "input.values.x.weight", &["[input.values.x]\ntree = 1"]),
            (&COURSE, "", &[""]),
            (&COURSE, "build", &[""]),
            (&COURSE, "languages.c", &[""]),
        ];
        for (file, path, fillings) in places {
            let mut known = BTreeSet::new();
            for filling in fillings {
                let header = if path.is_empty() { String::new() } else { format!("[{path}]") };
                let draft = format!("{header}\nzzzzzzzz = 1\n{filling}");
                let (bad, file) = match file.name {
                    "problem.toml" => (
                        course.load_draft("sum", Some(&draft)).err().unwrap().remove(0),
                        definition.clone(),
                    ),
                    _ => (
                        Course::open_draft(&problems, Some(&draft)).err().unwrap(),
                        root.join(file.name),
                    ),
                };
                let unknown = bad
                    .mistakes_in(&file)
                    .unwrap()
                    .iter()
                    .find(|mistake| mistake.message.contains("zzzzzzzz"));
                known.extend(
                    unknown
                        .unwrap()
                        .help
                        .as_ref()
                        .unwrap()
                        .split('`')
                        .skip(1)
                        .step_by(2)
                        .map(str::to_owned),
                );
            }
            let keys =
                file.kind.at(&path.split_terminator('.').collect::<Vec<_>>()).unwrap().keys();
            assert_eq!(known, keys.iter().map(|key| key.name.to_owned()).collect(), "{path}");
        }
    }
}
