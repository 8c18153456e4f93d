//! The default output validator's flags, as keys of `problem.toml`.

use toml::Table;

use crate::import::draft::table;

/// Fails with the reason. Only the legacy format lets a later tolerance replace an earlier one.
pub fn comparison(flags: &[String], is_legacy: bool) -> Result<Table, String> {
    let (mut unit, mut ignore_case, mut tolerance) = ("tokens", true, Table::new());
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
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        };
        let margin = flags.next().and_then(|margin| margin.parse::<f64>().ok());
        let Some(margin) = margin.filter(|margin| (0.0..=1e9).contains(margin)) else {
            return Err(format!("`{flag}` must be followed by a number, such as 1e-6"));
        };
        for &kind in kinds {
            if tolerance.insert(kind.to_owned(), margin.into()).is_some() && !is_legacy {
                return Err(format!("`{flag}` sets the {kind} tolerance a second time"));
            }
        }
    }
    let mut keys = table([("compare", unit.into()), ("ignore_case", ignore_case.into())]);
    if !tolerance.is_empty() {
        keys.insert("tolerance".to_owned(), tolerance.into());
    }
    Ok(keys)
}
