//! `leastcase pack`.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::args::{Pack, Shared};
use super::setup::require_problem;
use super::{Status, Stop, print};
use crate::archive::{self, Parcel};
use crate::document::BadFile;
use crate::gradebook::Policy;
use crate::judge::Suite;
use crate::pack::{self, Packed, Packer};
use crate::problem::{Course, Problem};
use crate::{report, text};

pub fn run(args: &Pack, shared: &Shared) -> Result<Status, Stop> {
    let (is_json, course) = (shared.is_json()?, shared.course(Path::new("."))?);
    args.problem.iter().try_for_each(|id| require_problem(&course, id))?;
    archive::remove_abandoned(&args.out);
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

    let unwritable = |error| super::unwritable(&args.out, error);
    archive::make_room_for(&args.out).map_err(unwritable)?;
    let mut parcel = Parcel::create(&args.out).map_err(unwritable)?;
    let packed = if args.gradescope {
        pack::write_autograder(&mut parcel, &course, &problems, grades.as_deref(), shared.seed)?;
        Vec::new()
    } else {
        for_students(args, shared, &course, problems, &mut parcel)?
    };
    parcel.finish().map_err(unwritable)?;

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
