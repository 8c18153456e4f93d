//! Moodle: folders or files named `FULL NAME_PARTICIPANT_assignsubmission_file[_ORIGINAL]`. A team
//! has its name and its group's id there, and the default team has no number.

use super::{Entry, Reading, Upload};
use crate::submission::{Receipt, Student};

pub fn read(entries: &[Entry]) -> Reading {
    Reading { uploads: entries.iter().filter_map(upload).collect(), ..Reading::default() }
}

fn upload(entry: &Entry) -> Option<Upload> {
    let (who, what) = entry.name.split_once("_assignsubmission_")?;
    let (name, id) = match who.rsplit_once('_') {
        Some((name, id)) if id.parse::<u64>().is_ok() => (name, Some(id)),
        _ => (who, None),
    };
    let number = id.map_or(String::new(), |id| format!("_{id}"));
    let (plugin, own_name) = what.split_once('_').unwrap_or((what, ""));
    let student = Student {
        key: name.to_owned(),
        name: Some(name.to_owned()),
        id: id.map(str::to_owned),
        email: None,
        repository: None,
        // Moodle splits a name at its underscores.
        feedback_name: Some(format!(
            "{}{number}_assignsubmission_file_feedback.txt",
            name.replace('_', " ")
        )),
    };
    Some(Upload {
        student,
        account: id.unwrap_or(name).to_owned(),
        receipt: Receipt::default(),
        path: entry.path.clone(),
        name: if own_name.is_empty() && plugin != "file" { plugin } else { own_name }.to_owned(),
    })
}
