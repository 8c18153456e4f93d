//! The most points that a gradebook's column has, as each platform states it.

use super::Roster;
use super::sheet::squashed;
use crate::text::show_points;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub points: f64,
    pub has_decimal_comma: bool,
}

/// What a gradebook says of a column's maximum.
pub enum Maximum {
    Stated(Scale),
    /// With the row where it should be, and what stands there.
    Unreadable(usize, String),
    Unstated,
}

impl Scale {
    /// Where digits `may_group`, a lone comma before three of them is no decimal point.
    pub fn read(cell: &str, may_group: bool) -> Option<Scale> {
        let cell = cell.trim().replace(['\u{A0}', '\u{202F}'], "");
        let (mark, after) =
            cell.rfind([',', '.']).map_or(("", 0), |at| (&cell[at..=at], cell.len() - at - 1));
        let has_decimal_comma = mark == "," && (cell.contains('.') || after != 3 || !may_group);
        let plain = if has_decimal_comma {
            cell.replace('.', "").replace(',', ".")
        } else {
            cell.replace(',', "")
        };
        let points =
            plain.parse().ok().filter(|points: &f64| points.is_finite() && *points > 0.0)?;
        Some(Scale { points, has_decimal_comma })
    }

    pub fn show(&self, grade: f64) -> String {
        let shown = show_points(grade);
        if self.has_decimal_comma { shown.replace('.', ",") } else { shown }
    }
}

impl Maximum {
    /// Of a column of a sheet that has a header.
    pub fn of(roster: &Roster, header: usize, column: usize) -> Maximum {
        let sheet = &roster.sheet;
        let read = |row: usize, cell: &str, scale: Option<Scale>| {
            scale.map_or_else(|| Maximum::Unreadable(row, cell.to_owned()), Maximum::Stated)
        };
        if column == sheet.roles.len() {
            return Maximum::Unstated;
        }
        // Canvas has a row for them.
        if let Some(row) = sheet.points_row() {
            let cell = sheet.cell(row, column);
            return read(row, cell, Scale::read(cell, true));
        }
        // Moodle and Gradescope put it beside each grade.
        let mut headings = sheet.rows[header].iter().map(|heading| squashed(heading));
        let by_heading = headings.position(|heading| heading == "maximumgrade");
        let is_beside = squashed(sheet.cell(header, column + 1)).starts_with("max");
        if sheet.worksheet.is_some() || is_beside {
            let beside = |row: usize| sheet.cell(row, by_heading.unwrap_or(column + 1));
            let points = |row: usize| Some(Scale::read(beside(row), false)?.points);
            let first = roster.people[0].row;
            let mut rows = roster.people.iter().map(|person| person.row);
            return match rows.find(|&row| points(row) != points(first)) {
                Some(odd) => read(odd, beside(odd), None),
                None => read(first, beside(first), Scale::read(beside(first), false)),
            };
        }
        // Blackboard's heading is `Title [Total Pts: 10 Score] |456`.
        let brackets = sheet.cell(header, column).rsplit_once('[');
        let Some((stated, id)) = brackets.and_then(|(_, rest)| rest.split_once(']')) else {
            return Maximum::Unstated;
        };
        match stated.split(' ').find_map(|word| Scale::read(word, true)) {
            None if !id.contains('|') => Maximum::Unstated,
            scale => read(header, stated, scale),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Scale;

    #[test]
    fn points_are_read_in_any_locale() {
        let cases = [
            ("10", true, 10.0, false),
            ("1,000", true, 1000.0, false),
            ("1,000.50", true, 1000.5, false),
            ("1.000,50", true, 1000.5, true),
            ("1\u{A0}000,50", true, 1000.5, true),
            ("7,50", true, 7.5, true),
            ("10,000", false, 10.0, true),
        ];
        for (cell, may_group, points, has_decimal_comma) in cases {
            assert_eq!(
                Scale::read(cell, may_group),
                Some(Scale { points, has_decimal_comma }),
                "{cell}"
            );
        }
        assert_eq!(["(read only)", "NaN", "0", ""].map(|cell| Scale::read(cell, true)), [None; 4]);
    }
}
