//! Dates and times as instructors and platforms write them.

use chrono::{DateTime, FixedOffset, Local, NaiveDate, NaiveDateTime, TimeDelta, Timelike};

use crate::submission::Deadline;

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

/// The last second of the day, the minute or the second that `text` names. With no zone, it is on
/// this machine's clock.
pub fn deadline(text: &str) -> Result<Deadline, &'static str> {
    let Moment { mut reading, offset } = Moment::parse(text).ok_or(
        "write a date and time, as in 2026-10-05T23:59-07:00, `2026-10-05 23:59` or 2026-10-05",
    )?;
    let clock = text.split_once(':').map_or("", |(_, after_hour)| after_hour);
    let has_seconds = clock.trim_start_matches(|letter: char| letter.is_ascii_digit());
    if !has_seconds.starts_with(':') {
        reading = reading.with_second(59).unwrap_or(reading);
    }
    let deadline = match offset.and_then(FixedOffset::east_opt) {
        Some(zone) => reading.and_local_timezone(zone).single(),
        None => reading.and_local_timezone(Local).single().map(|time| time.fixed_offset()),
    };
    deadline.ok_or("this machine's clock skips or repeats that time; add its offset, as in -07:00")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_is_the_last_second_of_what_is_written() {
        let cases = [
            ("2026-10-05T23:59-07:00", "2026-10-05T23:59:59-07:00"),
            ("2026-10-05 12:00:00 +0200", "2026-10-05T12:00:00+02:00"),
            ("2026-10-05T12:00Z", "2026-10-05T12:00:59+00:00"),
            ("2026-10-05", "2026-10-05T23:59:59"),
        ];
        for (text, last) in cases {
            assert!(deadline(text).unwrap().to_rfc3339().starts_with(last), "{text}");
        }
        assert!(deadline("yesterday").is_err());
    }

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
