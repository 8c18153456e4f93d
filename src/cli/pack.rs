//! `leastcase pack`.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::args::{Pack, Shared};
use super::setup::require_problem;
use super::{Status, Stop, print};
use crate::archive::Parcel;
use crate::document::BadFile;
use crate::gradebook::Policy;
use crate::judge::Suite;
use crate::pack::{self, Packed, Packer};
use crate::problem::{Course, Problem};
use crate::text::folder_of;
use crate::{report, text};

struct Stage(PathBuf);

impl Stage {
    fn clear(&self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.clear();
    }
}

pub fn run(args: &Pack, shared: &Shared) -> Result<Status, Stop> {
    let (is_json, course) = (shared.is_json()?, shared.course(Path::new("."))?);
    args.problem.iter().try_for_each(|id| require_problem(&course, id))?;
    let is_zip = text::has_extension(&args.out, "zip");
    if args.out.read_dir().map_or(args.out.exists(), |mut entries| entries.next().is_some()) {
        return Err(BadFile::whole(
            &args.out,
            "it is not empty, and is never overwritten; remove it, or choose another name",
        )
        .into());
    }
    let grades = text::find_file(&course.root(), Policy::FILE_NAME);
    let mut ids: Vec<String> = course.names.keys().cloned().collect();
    if !args.problem.is_empty() {
        ids.retain(|id| args.problem.contains(id));
    } else if let Some(path) = &grades {
        // Next week's problems are a secret too.
        ids = Policy::read(path, &ids.iter().map(String::as_str).collect::<Vec<_>>())?
            .assigned
            .unwrap_or(ids);
    }
    let problems = ids.iter().map(|id| course.load(id)).collect::<Result<Vec<_>, _>>()?;

    // The pack appears whole or not at all.
    let unwritable = |error| BadFile::whole(&args.out, format!("cannot be written: {error}"));
    std::fs::create_dir_all(folder_of(&args.out)).map_err(unwritable)?;
    // What a run that was stopped left here goes at the next.
    let stage =
        Stage(folder_of(&args.out).join(format!(".{}.leastcase-draft", text::name_of(&args.out))));
    stage.clear();
    std::fs::create_dir(&stage.0).map_err(unwritable)?;
    let draft = stage.0.join(if is_zip { "pack.zip" } else { "pack" });
    let mut parcel = Parcel::create(&draft).map_err(unwritable)?;
    let packed = if args.gradescope {
        pack::write_autograder(&mut parcel, &course, &problems, grades.as_deref(), shared.seed)?;
        Vec::new()
    } else {
        for_students(args, shared, &course, problems, &mut parcel)?
    };
    let _ = std::fs::remove_dir(&args.out);
    parcel.finish().and_then(|()| std::fs::rename(&draft, &args.out)).map_err(unwritable)?;

    let place = text::escape_path(&args.out);
    print(|out| {
        if is_json {
            return report::write_json(out, &json!({"out": place, "problems": ids}));
        }
        for (id, Packed { tests, rungs, hidden_groups, programs }) in ids.iter().zip(&packed) {
            let parts = [
                (true, text::count(*tests, "test")),
                (*rungs > 0, text::count(*rungs, "tiny input")),
                (
                    *hidden_groups > 0,
                    format!("{} left out", text::count(*hidden_groups, "hidden group")),
                ),
                (!programs.is_empty(), format!("students can read {}", programs.join(", "))),
            ];
            let parts: Vec<String> =
                parts.into_iter().filter(|(applies, _)| *applies).map(|(_, part)| part).collect();
            writeln!(out, "{id}: {}", parts.join("; "))?;
        }
        match args.gradescope {
            true => writeln!(
                out,
                "wrote an autograder for {} to {place}; it holds the hidden tests",
                ids.join(", ")
            ),
            false => writeln!(out, "wrote the students' pack to {place}"),
        }
    })?;
    Ok(Status::Success)
}

fn for_students(
    args: &Pack,
    shared: &Shared,
    course: &Course,
    problems: Vec<Problem>,
    parcel: &mut Parcel,
) -> Result<Vec<Packed>, Stop> {
    let (toolbox, mut packer) =
        (shared.toolbox_for(course, &args.out)?, Packer::new(course, parcel, ""));
    packer.add_settings(&problems.iter().map(|problem| problem.id.clone()).collect::<Vec<_>>())?;
    packer.add_instructions()?;
    let write = |problem: Problem| {
        if std::io::stderr().is_terminal() {
            super::say(&format!("packing {}…", problem.id));
        }
        let suite = Suite::new(problem, Arc::clone(&toolbox), shared.seed);
        let packed = pack::write_for_students(
            &mut packer,
            &suite,
            args.with_reference,
            shared.options().jobs,
        );
        packed.map_err(|trouble| trouble.during(&suite.problem.id).into())
    };
    problems.into_iter().map(write).collect()
}
