//! Results with the weights, the late penalty and the overrides applied.

use super::moment::Moment;
use super::policy::Override;
use super::{Exercise, Policy, Results};
use crate::grade::Graded;
use crate::judge::{Verdict, rounded};
use crate::submission::Student;
use crate::text::{self, show_points};

pub struct Book<'a> {
    pub results: &'a Results,
    pub rows: Vec<Row<'a>>,
    /// `None` if a problem that counts is broken.
    pub max_total: Option<f64>,
    /// Of the policy, against these results.
    pub warnings: Vec<String>,
}

pub struct Row<'a> {
    pub student: &'a Student,
    /// One for each problem.
    pub cells: Vec<Cell<'a>>,
}

pub struct Cell<'a> {
    pub graded: &'a Graded,
    /// What it adds to the total. `None` if it could not be graded.
    pub points: Option<f64>,
    pub max_points: Option<f64>,
    pub is_late: bool,
    /// Why the points differ from the score, besides the weight.
    pub notes: Vec<String>,
}

impl Row<'_> {
    pub fn total(&self) -> Option<f64> {
        // What counts for nothing cannot hold a total up.
        let counted = |cell: &Cell| cell.points.or(cell.max_points.filter(|&most| most == 0.0));
        self.cells.iter().map(counted).sum::<Option<f64>>().map(rounded)
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.cells.iter().flat_map(|cell| {
            cell.notes.iter().map(|note| format!("{}: {note}", cell.graded.problem))
        })
    }
}

impl<'a> Book<'a> {
    /// Fails with the reason why the policy cannot be applied.
    pub fn new(results: &'a Results) -> Result<Self, String> {
        let (policy, problems) = (&results.policy, &results.problems);
        let mut warnings = Vec::new();
        for rule in &policy.overrides {
            let name = text::escape(&rule.student);
            match results.students.iter().filter(|student| rule.is_for(student)).count() {
                0 if results.shard.is_none() => warnings
                    .push(format!("an override is for `{name}`, who is not among the students")),
                0 | 1 => {}
                _ => {
                    return Err(format!(
                        "an override is for `{name}`, which fits several students; name one as the table does"
                    ));
                }
            }
        }
        let is_undated =
            |graded: &Graded| graded.receipt.marked_late && graded.receipt.time.is_none();
        if policy.late_per_day && results.graded.iter().any(is_undated) {
            warnings.push(
                "the download does not say how late work was, so it counts as one day".to_owned(),
            );
        }
        let mut rows = Vec::new();
        for (student, graded) in
            results.students.iter().zip(results.graded.chunks(problems.len().max(1)))
        {
            let rules: Vec<&Override> =
                policy.overrides.iter().filter(|rule| rule.is_for(student)).collect();
            let cells = graded
                .iter()
                .zip(problems)
                .map(|(graded, problem)| policy.apply(graded, problem, &rules));
            rows.push(Row { student, cells: cells.collect::<Result<_, _>>()? });
        }
        let late = rows.iter().filter(|row| row.cells.iter().any(|cell| cell.is_late)).count();
        if late > 0 && policy.late_percent.is_none() {
            warnings.push(format!(
                "{} handed in late, and no `late.percent` is set",
                text::count(late, "student")
            ));
        }
        let max_total = problems
            .iter()
            .map(|problem| policy.weigh(problem, problem.max_score))
            .sum::<Option<f64>>();
        Ok(Self { results, rows, max_total: max_total.map(rounded), warnings })
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell<'a>> {
        self.rows.iter().flat_map(|row| &row.cells)
    }
}

impl Policy {
    pub fn weight(&self, problem: &Exercise) -> f64 {
        if problem.assigned { self.weights.get(&problem.id).copied().unwrap_or(1.0) } else { 0.0 }
    }

    fn weigh(&self, problem: &Exercise, score: Option<f64>) -> Option<f64> {
        let weight = self.weight(problem);
        if weight == 0.0 { Some(0.0) } else { score.map(|score| rounded(score * weight)) }
    }

    fn days_late(&self, graded: &Graded) -> Result<u32, String> {
        let (due, time) =
            (self.due.as_deref().and_then(Moment::parse), graded.receipt.time.as_deref());
        let Some((due, time)) = due.zip(time) else { return Ok(graded.receipt.marked_late.into()) };
        let shown = text::escape(time);
        let time = Moment::parse(time)
            .ok_or_else(|| format!("the platform's time `{shown}` cannot be read; remove `due`"))?;
        time.days_after(&due).ok_or_else(|| {
            format!("the platform's times have a time zone, as in `{shown}`, so `due` needs one too, as in 2026-10-05T23:59:00-07:00")
        })
    }

    fn apply<'a>(
        &self,
        graded: &'a Graded,
        problem: &Exercise,
        rules: &[&Override],
    ) -> Result<Cell<'a>, String> {
        let (mut days, mut given, mut notes) = (self.days_late(graded)?, None, Vec::new());
        for rule in
            rules.iter().filter(|rule| rule.problem.as_ref().is_none_or(|id| *id == problem.id))
        {
            let has_work = graded.judgement.verdict != Verdict::Missing;
            if let Some(is_late) = rule.late.filter(|&is_late| has_work && is_late != (days > 0)) {
                days = is_late.into();
                notes.push(format!(
                    "counted as {}: {}",
                    if is_late { "late" } else { "on time" },
                    rule.reason
                ));
            }
            if let Some(score) = rule.score {
                given = Some(score);
                notes.push(format!("score set to {}: {}", show_points(score), rule.reason));
            }
        }
        let times = if self.late_per_day { days } else { days.min(1) };
        let percent = (self.late_percent.unwrap_or(0.0) * f64::from(times)).min(100.0);
        if days > 0 {
            let penalty = (percent > 0.0 && given.is_none())
                .then(|| format!(", less {}%", show_points(percent)));
            notes.insert(0, format!("late{}", penalty.unwrap_or_default()));
        }
        let score = given.or(graded.judgement.score.map(|score| score * (1.0 - percent / 100.0)));
        Ok(Cell {
            graded,
            points: score.and(self.weigh(problem, score)),
            max_points: self.weigh(problem, problem.max_score),
            is_late: days > 0,
            notes,
        })
    }
}
