//! Dates and times as instructors and platforms write them.

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Timelike};

pub struct Moment {
    /// As the clock on the wall showed it.
    reading: NaiveDateTime,
    /// Seconds east of UTC, where that was written.
    offset: Option<i32>,
}

impl Moment {
    /// A date alone means the end of that day.
    pub fn parse(text: &str) -> Option<Moment> {
        let text = text.trim().replace("UTC", "Z").replacen('T', " ", 1);
        let with_time = ["%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%d %H:%M"].into_iter().find_map(|format| {
            let zoned = DateTime::parse_from_str(&text, &format!("{format} %#z"))
                .map(|time| (time.naive_local(), Some(time.offset().local_minus_utc())));
            zoned
                .or_else(|_| NaiveDateTime::parse_from_str(&text, format).map(|time| (time, None)))
                .ok()
        });
        let end_of_day = || {
            Some((
                NaiveDate::parse_from_str(&text, "%Y-%m-%d").ok()?.and_hms_opt(23, 59, 59)?,
                None,
            ))
        };
        with_time.or_else(end_of_day).map(|(reading, offset)| Moment { reading, offset })
    }

    /// Days begun since the minute `due` ended. `None` if only this moment has a time zone; one
    /// that has none is taken to be in that of `due`.
    pub fn days_after(&self, due: &Moment) -> Option<u32> {
        let shift = self.offset.map_or(Some(0), |own| Some(due.offset? - own))?;
        let end = due.reading.with_second(0)?.with_nanosecond(0)? + TimeDelta::minutes(1);
        let past = self.reading - end + TimeDelta::seconds(shift.into());
        Some(if past < TimeDelta::zero() { 0 } else { past.num_days() as u32 + 1 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lateness_begins_when_the_minute_ends() {
        let cases = [
            ("2026-10-05T23:59:59", "2026-10-05 23:59", Some(0)),
            ("2026-10-06T00:00:00", "2026-10-05", Some(1)),
            ("2026-10-07T00:00:00", "2026-10-05T23:59:00-07:00", Some(2)),
            ("2026-10-06 06:59:10.123456000 Z", "2026-10-05T23:59:00-07:00", Some(0)),
            ("2026-10-06 00:00:10.5 -07:00", "2026-10-06T06:59:00Z", Some(1)),
            ("2026-10-06 06:59:10 UTC", "2026-10-05", None),
        ];
        for (handed, due, days) in cases {
            let [handed_in, due] = [handed, due].map(|text| Moment::parse(text).expect(text));
            assert_eq!(handed_in.days_after(&due), days, "{handed}");
        }
        assert!(Moment::parse("05/10/2026").is_none());
    }
}
