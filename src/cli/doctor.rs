//! `leastcase doctor`.

use std::path::Path;
use std::sync::Arc;

use super::args::Shared;
use super::{Status, Stop, print};
use crate::language::{BuildLimits, Language, Languages};
use crate::problem::Course;
use crate::report::{self, Diagnosis, Toolchain};
use crate::text;

pub fn run(shared: &Shared) -> Result<Status, Stop> {
    let is_json = shared.is_json()?;
    // It works outside a course too, with the built-in languages.
    let folder = shared.problems_folder(Path::new("."));
    let languages = folder
        .as_deref()
        .map(Course::open)
        .transpose()?
        .map_or_else(Languages::builtin, |course| course.languages);
    let toolbox = shared.toolbox(BuildLimits::default(), folder.as_deref().as_slice())?;
    let inspect = |language: &Arc<Language>| {
        let found = toolbox.inspect(language);
        let (path, version) = found.clone().ok().unzip();
        Toolchain {
            language: language.id.clone(),
            name: language.name.clone(),
            time_factor: language.time_factor,
            path,
            version,
            error: found.err().map(|error| error.to_string()),
        }
    };
    let cache = shared.cache_folder().map(|folder| text::escape_path(&folder));
    let diagnosis =
        Diagnosis::new(&toolbox.machine.policy, languages.iter().map(inspect).collect(), cache);
    print(|out| {
        if is_json {
            report::write_json(out, &diagnosis)
        } else {
            report::write_doctor(out, &diagnosis)
        }
    })?;
    Ok(Status::Success)
}
