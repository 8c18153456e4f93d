//! A Gradescope autograder: this executable, the whole problems, and the two scripts that it asks for.

use std::collections::BTreeSet;
use std::path::Path;

use super::PackError;
use super::Packer;
use crate::archive::OutputFiles;
use crate::document::BadFile;
use crate::problem::{Course, Problem};
use crate::text::{self, MIB};
use crate::unit_tests::Runner;

/// The lines of `setup.sh` that install what these problems need.
fn install_commands(problems: &[Problem]) -> String {
    let (mut packages, mut own, mut lines) = (BTreeSet::new(), BTreeSet::new(), String::new());
    for problem in problems {
        packages.extend(problem.kit.requirements.packages.iter().map(String::as_str));
        own.extend(problem.kit.requirements.install.clone());
        for set in &problem.unit_tests.sets {
            match &set.runner {
                Runner::File(file) if file.framework.is_java() => {
                    own.insert("apt-get install -y junit4 junit5".to_owned());
                }
                _ => {}
            }
        }
        if problem.kit.project().is_some() {
            own.insert("apt-get install -y make".to_owned());
        }
    }
    if !packages.is_empty() {
        let names = shlex::try_join(packages).expect("a package's name is plain text");
        lines += "apt-get install -y python3-pip\n";
        lines += &format!("PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install {names}\n");
    }
    own.into_iter().fold(lines, |lines, command| lines + &command + "\n")
}

/// Returns the names of its files.
pub fn write_autograder(
    output_files: &mut OutputFiles,
    course: &Course,
    problems: &[Problem],
    grades: Option<&Path>,
    seed: u64,
) -> Result<Vec<String>, PackError> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        return Err(PackError::WrongPlatform);
    }
    let ids: Vec<String> = problems.iter().map(|problem| problem.id.clone()).collect();
    let quoted = shlex::try_join(ids.iter().map(String::as_str)).expect("an id is plain text");
    let script = |text: &str| {
        let text = text.replace("@SEED@", &seed.to_string()).replace("@IDS@", &quoted);
        text.replace("# @REQUIREMENTS@\n", &install_commands(problems))
    };
    let read = |path: &Path| {
        text::read_limited(path, 1024 * MIB).map_err(|error| BadFile::whole(path, error))
    };
    let mut files = vec![
        ("setup.sh", script(include_str!("setup.sh")).into_bytes()),
        ("run_autograder", script(include_str!("run_autograder.sh")).into_bytes()),
        ("leastcase", read(&std::env::current_exe()?)?),
    ];
    if let Some(path) = grades {
        // Only the weights: the rest names students, or problems that are not in the bundle.
        let mut rules = super::read_toml(path)?;
        rules.retain(|key, _| key == "weights");
        if let Some(weights) = rules.get_mut("weights").and_then(|weights| weights.as_table_mut()) {
            weights.retain(|id, _| ids.iter().any(|wanted| wanted == id));
        }
        files.push(("course/grades.toml", rules.to_string().into_bytes()));
    }
    files.iter().try_for_each(|(name, content)| output_files.add(name, content))?;
    let mut packer = Packer::new(course, output_files, "course/");
    packer.add_settings(&ids)?;
    problems.iter().try_for_each(|problem| packer.add_whole(problem))?;
    Ok(files.iter().map(|(name, _)| (*name).to_owned()).chain(packer.into_list()).collect())
}
