//! One problem of the students' pack. Files are listed in, never filtered out, so that a stray
//! copy of a solution cannot slip through.

use std::collections::HashSet;
use std::path::PathBuf;

use super::definition::{self, Kept, LADDER_FILE};
use super::{Packer, ladder, read_toml};
use crate::judge::{Origin, Suite};
use crate::language::Trouble;
use crate::store::Key;
use crate::text;

pub struct Packed {
    pub tests: usize,
    pub rungs: usize,
    pub hidden_groups: usize,
    /// The problem's programs that students can read.
    pub programs: Vec<String>,
}

pub fn write_for_students(
    packer: &mut Packer,
    suite: &Suite,
    with_reference: bool,
    jobs: usize,
) -> Result<Packed, Trouble> {
    let problem = &suite.problem;
    let place = |name: &str| format!("problems/{}/{name}", problem.id);
    let hidden_groups = problem.groups.iter().filter(|group| group.hidden).count();
    // With no group left, the default one would generate the hidden tests.
    let generating = with_reference && problem.generates && hidden_groups < problem.groups.len();

    let (mut hidden, mut tests, mut files) = (HashSet::new(), 0, 0);
    for index in 0..suite.len() {
        let (planned, Some(test)) = (suite.planned(index), suite.test(index)?) else { continue };
        if suite.is_concealed(index) {
            hidden.insert(Key::of(&*test.input));
            continue;
        }
        tests += 1;
        if let Origin::Fixed(fixed) = planned.origin
            && let Some(answer) =
                problem.fixed[fixed].answer.as_ref().filter(|_| suite.fails_reference(&test))
        {
            return Err(Trouble(format!(
                "the reference disagrees with {}; run `leastcase verify`",
                text::escape_path(answer)
            )));
        }
        let is_member = match planned.origin {
            Origin::Declared(_) if generating => continue,
            Origin::Fixed(fixed) => problem.fixed[fixed].obeys_group,
            _ => true,
        };
        let own =
            planned.name.split_once('/').map_or(&*planned.name, |(_, own)| own).replace('/', "-");
        let (own, group) = (text::portable_name(&own), problem.groups[planned.group].name.as_ref());
        // The number keeps the tests in their order.
        let stem = match group.filter(|_| is_member) {
            _ if planned.is_sample => format!("samples/{own}"),
            Some(group) => format!("tests/{group}/{:03}-{own}", index + 1),
            None => format!("tests/{:03}-{own}", index + 1),
        };
        packer.add(&place(&format!("{stem}.in")), &test.input)?;
        packer.add(&place(&format!("{stem}.ans")), &test.answer)?;
        files += 1;
    }
    if files == 0 && !generating {
        return Err(Trouble(
            "every test is hidden, so students could check nothing; add a sample".to_owned(),
        ));
    }

    let ladder = if generating { None } else { ladder::build(suite, &hidden, jobs)? };
    if let Some(ladder) = &ladder {
        packer.add(&place(LADDER_FILE), &serde_json::to_vec(ladder).expect("it is only text"))?;
    }
    let original =
        read_toml(&text::find_file(&problem.folder, "problem.toml").unwrap_or_default())?;
    let reference = problem.reference.as_ref().filter(|_| with_reference).map(|source| {
        let named = original.get("reference").and_then(|name| name.as_str()).unwrap_or("");
        let start = text::slashed(
            source.paths[0].strip_prefix(&problem.folder).unwrap_or(&source.paths[0]),
        );
        if source.paths[0].starts_with(problem.folder.join(named)) {
            named.to_owned()
        } else {
            start
        }
    });
    let hidden_points =
        problem.groups.iter().filter(|group| group.hidden).map(|group| group.points).sum();
    let kept = Kept { reference, hidden_points, generating, ladder: ladder.is_some() };
    packer.add(
        &place("problem.toml"),
        definition::for_students(original, &kept).to_string().as_bytes(),
    )?;
    let found = |name| text::find_file(&problem.folder, name);
    // Some contests keep their editorial among the statement's files.
    let is_editorial = |file: &PathBuf| {
        ["solution", "editorial"]
            .iter()
            .any(|word| text::name_of(file).to_lowercase().contains(word))
    };
    let figures = found("statement").map_or(Vec::new(), |folder| text::entries(&folder));
    let figures = figures.into_iter().filter(|file| !is_editorial(file));
    for path in ["statement.md", "attachments"].into_iter().filter_map(found).chain(figures) {
        packer.copy(&path)?;
    }
    let programs = copy_programs(packer, suite, with_reference)?;
    Ok(Packed {
        tests,
        rungs: ladder.map_or(0, |ladder| ladder.rungs.len()),
        hidden_groups,
        programs,
    })
}

fn copy_programs(
    packer: &mut Packer,
    suite: &Suite,
    with_reference: bool,
) -> Result<Vec<String>, Trouble> {
    let problem = &suite.problem;
    let judges =
        problem.checker.iter().chain(&problem.interactor).flat_map(|referee| &referee.source.paths);
    let mut files: Vec<_> =
        judges.chain(problem.supplied.values().flat_map(|supplied| &supplied.paths)).collect();
    if with_reference {
        let validators = problem.validators.iter().map(|validator| &validator.source);
        files.extend(problem.reference.iter().chain(validators).flat_map(|source| &source.paths));
    } else if let Some(secret) = problem
        .reference
        .iter()
        .chain(&problem.brute_force)
        .map(|source| &source.paths[0])
        .find(|file| files.contains(file))
    {
        return Err(Trouble(format!(
            "its checker or driver includes {}, so the pack would give that away; part them, or use --with-reference",
            text::escape_path(secret)
        )));
    }
    files.iter().try_for_each(|file| packer.copy(file))?;
    let mut names: Vec<String> =
        files.iter().map(|file| text::escape(text::name_of(file))).collect();
    names.sort();
    names.dedup();
    Ok(names)
}
