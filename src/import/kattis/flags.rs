//! The default output validator's flags, as keys of `problem.toml`.

use crate::import::draft::Draft;

pub fn set_comparison(draft: &mut Draft, flags: &[String]) {
    let (mut unit, mut ignore_case, mut tolerance) = ("tokens", true, toml::Table::new());
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let kinds: &[&str] = match flag.as_str() {
            "case_sensitive" => {
                ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                unit = "exact";
                continue;
            }
            "float_tolerance" => &["absolute", "relative"],
            "float_absolute_tolerance" => &["absolute"],
            "float_relative_tolerance" => &["relative"],
            _ => &[],
        };
        let margin = (!kinds.is_empty()).then(|| flags.next()?.parse::<f64>().ok()).flatten();
        match margin {
            Some(margin) => {
                tolerance.extend(kinds.iter().map(|&kind| (kind.to_owned(), margin.into())))
            }
            None => {
                draft.note(format!("the validator flag `{flag}` is unknown, or lacks its number"))
            }
        }
    }
    draft.set("compare", unit);
    draft.set("ignore_case", ignore_case);
    if !tolerance.is_empty() {
        draft.set("tolerance", tolerance);
    }
}
