//! Moodle: folders or files named `FULL NAME_PARTICIPANT_assignsubmission_file[_ORIGINAL]`.

use super::{Entry, Reading, Upload};
use crate::submission::{Receipt, Student};

pub fn read(entries: &[Entry]) -> Reading {
    Reading { uploads: entries.iter().filter_map(upload).collect(), ..Reading::default() }
}

fn upload(entry: &Entry) -> Option<Upload> {
    let (who, what) = entry.name.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| id.parse::<u64>().is_ok())?;
    let (plugin, own_name) = what.split_once('_').unwrap_or((what, ""));
    let student = Student {
        key: name.to_owned(),
        name: Some(name.to_owned()),
        id: Some(id.to_owned()),
        email: None,
        // Moodle splits a name at its underscores.
        feedback_name: Some(format!(
            "{}_{id}_assignsubmission_file_feedback.txt",
            name.replace('_', " ")
        )),
    };
    Some(Upload {
        student,
        account: id.to_owned(),
        receipt: Receipt::default(),
        path: entry.path.clone(),
        name: if own_name.is_empty() && plugin != "file" { plugin } else { own_name }.to_owned(),
    })
}
