//! A number of points, as any locale writes it.

use crate::text::show_points;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub points: f64,
    pub has_decimal_comma: bool,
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
