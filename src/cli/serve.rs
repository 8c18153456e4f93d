//! `leastcase lsp` and `leastcase schema`.

use super::args::{SettingsFile, Shared};
use super::{Status, Stop, print};
use crate::language::JudgeError;
use crate::problem::{Course, schema};
use crate::sandbox::Isolation;
use crate::session::Session;
use crate::{lsp, report};

pub fn lsp(shared: Shared) -> Status {
    let (options, problems) = (
        shared.options(),
        shared.problems.as_deref().and_then(|folder| std::path::absolute(folder).ok()),
    );
    // Opening a file is no consent to run a downloaded course's commands unconfined.
    let make_toolbox = move |course: &Course| {
        let toolbox = shared.toolbox(course.build_limits, &[&course.problems_folder])?;
        if toolbox.isolation() == Isolation::None && shared.isolation.is_none() {
            let advice = "see `leastcase doctor`, or, if you trust this course, start the server with `--isolation none`";
            return Err(JudgeError(format!(
                "this system has no sandbox, so nothing was run; {advice}"
            )));
        }
        Ok(toolbox)
    };
    // The protocol asks for 1 unless the client shut the server down in order.
    if lsp::serve(Session::lasting(options, make_toolbox), problems) {
        Status::Success
    } else {
        Status::Fault
    }
}

pub fn schema(file: SettingsFile) -> Result<Status, Stop> {
    let root = match file {
        SettingsFile::Problem => &schema::PROBLEM,
        SettingsFile::Course => &schema::COURSE,
    };
    print(|out| report::write_json(out, &root.json_schema())).map(|()| Status::Success)
}
