//! The most points that a gradebook's column has, as each platform states it.

use super::Roster;
use super::headings::squashed;
use super::points::Scale;

/// What a gradebook says of a column's maximum.
pub enum Maximum {
    Stated(Scale),
    /// With the row where it should be, and what stands there.
    Unreadable(usize, String),
    Unstated,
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
