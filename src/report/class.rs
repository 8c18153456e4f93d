//! A class's results: a table of students by problems, why each failed, and a summary.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::brief::inline_input;
use super::style::{self, BOLD, Cell, DIM, plain, verdict_cell};
use crate::grade::Graded;
use crate::judge::Verdict;
use crate::text;

/// All that the table needs of a result, so that a large class takes little memory.
pub struct Line {
    student: String,
    problem: String,
    verdict: Verdict,
    score: Option<f64>,
    max_score: Option<f64>,
    details: Vec<String>,
}

impl From<Graded> for Line {
    fn from(graded: Graded) -> Self {
        let input = inline_input(&graded).map(|input| format!("input: {input}"));
        let details = [graded.message().to_owned()]
            .into_iter()
            .chain(input)
            .chain(graded.hints().take(1).map(text::escape))
            .collect();
        let (verdict, score) = (graded.judgement.verdict, graded.judgement.score);
        Self {
            student: text::escape(graded.student),
            problem: graded.problem,
            verdict,
            score,
            max_score: graded.max_score,
            details,
        }
    }
}

/// `lines` has one entry for each student and problem, by student.
pub fn write_class(out: &mut impl Write, lines: &[Line]) -> io::Result<()> {
    let students: Vec<&[Line]> = lines.chunk_by(|a, b| a.student == b.student).collect();
    let problems: Vec<&str> = students
        .first()
        .map_or(Vec::new(), |row| row.iter().map(|line| line.problem.as_str()).collect());
    let header = ["student"]
        .iter()
        .chain(&problems)
        .chain(&["score"])
        .map(|title| (BOLD, (*title).to_owned()))
        .collect();
    let rows: Vec<Vec<Cell>> =
        std::iter::once(header).chain(students.into_iter().map(student_row)).collect();
    write!(out, "{}", style::table(&rows, ""))?;

    let failed = lines.iter().filter(|line| {
        !matches!(line.verdict, Verdict::Accepted | Verdict::Missing | Verdict::JudgeError)
    });
    let reasons: Vec<Vec<Cell>> = failed.flat_map(reason_rows).collect();
    let summaries: Vec<Vec<Cell>> =
        problems.iter().map(|problem| summary_row(problem, lines)).collect();
    for table in [reasons, trouble_rows(lines), summaries].iter().filter(|table| !table.is_empty())
    {
        write!(out, "\n{}", style::table(table, ""))?;
    }
    Ok(())
}

fn student_row(lines: &[Line]) -> Vec<Cell> {
    let cell = |line: &Line| {
        let (colour, code) = verdict_cell(line.verdict);
        let partial = line.score.filter(|&score| score > 0.0 && line.verdict != Verdict::Accepted);
        (colour, partial.map_or(code.clone(), |score| format!("{code} {}", style::points(score))))
    };
    // What could not be graded counts on neither side.
    let graded = || lines.iter().filter_map(|line| line.score.zip(line.max_score));
    let (score, most) =
        (graded().map(|(score, _)| score).sum(), graded().map(|(_, most)| most).sum());
    let pending = if graded().count() < lines.len() { " so far" } else { "" };
    let total = if graded().count() == 0 {
        "not graded".to_owned()
    } else {
        format!("{}/{}{pending}", style::points(score), style::points(most))
    };
    [plain(&lines[0].student)]
        .into_iter()
        .chain(lines.iter().map(cell))
        .chain([plain(total)])
        .collect()
}

fn reason_rows(line: &Line) -> impl Iterator<Item = Vec<Cell>> {
    line.details.iter().enumerate().map(|(index, detail)| match index {
        0 => vec![
            plain(&line.student),
            plain(&line.problem),
            verdict_cell(line.verdict),
            plain(detail),
        ],
        _ => vec![plain(""), plain(""), plain(""), (DIM, detail.clone())],
    })
}

/// Each cause once, since one missing compiler can stop a whole class.
fn trouble_rows(lines: &[Line]) -> Vec<Vec<Cell>> {
    let mut causes: BTreeMap<&str, Vec<&Line>> = BTreeMap::new();
    for line in lines.iter().filter(|line| line.verdict == Verdict::JudgeError) {
        causes.entry(&line.details[0]).or_default().push(line);
    }
    let row = |(cause, lines): (&str, Vec<&Line>)| {
        let whose = if let [line] = lines[..] {
            format!("{} {}", line.student, line.problem)
        } else {
            text::count(lines.len(), "submission")
        };
        vec![verdict_cell(Verdict::JudgeError), plain(whose), plain(cause)]
    };
    causes.into_iter().map(row).collect()
}

fn summary_row(problem: &str, lines: &[Line]) -> Vec<Cell> {
    let own: Vec<&Line> = lines.iter().filter(|line| line.problem == problem).collect();
    let mut counts: BTreeMap<Verdict, usize> = BTreeMap::new();
    own.iter().for_each(|line| *counts.entry(line.verdict).or_default() += 1);
    let counts: Vec<String> = counts
        .into_iter()
        .map(|(verdict, count)| format!("{count} {}", verdict.names().0))
        .collect();
    let scores: Vec<f64> = own
        .iter()
        .filter(|line| line.verdict != Verdict::Missing)
        .filter_map(|line| line.score)
        .collect();
    let mean = (!scores.is_empty()).then(|| {
        (
            DIM,
            format!(
                "mean {:.1} over {} graded",
                scores.iter().sum::<f64>() / scores.len() as f64,
                scores.len()
            ),
        )
    });
    [(BOLD, problem.to_owned()), plain(counts.join(", "))].into_iter().chain(mean).collect()
}
