//! The HTML report: one file that holds the page, its script and the results. `types.js` gives the
//! shape of the data.

mod statement;

use std::io::{self, Write};

use serde_json::{Value, json};

use super::check::pieces;
use super::doubt_lines;
use crate::gradebook::{Cell, Exercise, Gradebook, Mark, Row};
use crate::judge::Verdict;
use crate::session::CommonMistake;
use crate::text;

const SCRIPT: [&str; 6] = [
    include_str!("dom.js"),
    include_str!("figures.js"),
    include_str!("plots.js"),
    include_str!("detail.js"),
    include_str!("table.js"),
    include_str!("main.js"),
];

pub fn write_html(out: &mut impl Write, book: &Gradebook) -> io::Result<()> {
    let results = book.results;
    let problem = |problem: &Exercise| {
        json!({
            "id": problem.id,
            "title": problem.title,
            "maxScore": problem.max_score,
            "weight": results.rules.weight(problem),
            "statement": statement::to_html(problem.statement.as_deref().unwrap_or("")),
        })
    };
    let student = |row: &Row| {
        let mut shown = json!({
            "student": row.student.key,
            "name": row.student.name.as_ref().filter(|name| **name != row.student.key),
            "id": row.student.id,
            "total": row.total(),
            "maxTotal": book.max_total,
            "cells": row.cells.iter().map(cell).collect::<Vec<_>>(),
        });
        if !row.marks.is_empty() {
            shown["marks"] = row.marks.iter().map(mark).collect();
        }
        shown
    };
    let data = json!({
        "title": "Grading report",
        "version": env!("CARGO_PKG_VERSION"),
        "seed": results.seed.to_string(),
        "isolation": results.isolation,
        "alarms": book.alarms.iter().map(|alarm| &alarm.message).collect::<Vec<_>>(),
        "warnings": ([doubt_lines(book), book.warnings.clone(), results.warnings.clone()].concat()),
        "problems": results.problems.iter().map(problem).collect::<Vec<_>>(),
        "students": book.rows.iter().map(student).collect::<Vec<_>>(),
        "mistakes": results.common_mistakes().into_iter().map(mistake).collect::<Vec<_>>(),
    });
    let page = include_str!("page.html")
        .replace("@STYLE@", include_str!("style.css"))
        .replace("@SCRIPT@", &SCRIPT.join("\n"));
    let (before, after) = page.split_once("@DATA@").expect("the page has a place for its data");
    // With no `<` in it, nothing in the data can end its element.
    write!(out, "{before}{}{after}", data.to_string().replace('<', "\\u003c"))
}

fn mark(mark: &Mark) -> Value {
    json!({
        "name": text::escape(&mark.column.name),
        "points": mark.points,
        "maxPoints": mark.column.points,
        "comment": mark.comment.map(text::escape_lines),
    })
}

fn mistake(mistake: &CommonMistake) -> Value {
    let [input, expected] = mistake.excerpts();
    json!({
        "problem": mistake.problem,
        "summary": mistake.summary(),
        "students": mistake.students,
        "input": input,
        "expected": expected,
        "outline": mistake.outline,
    })
}

fn cell(cell: &Cell) -> Value {
    let graded = cell.graded;
    let (judgement, evidence, example) =
        (&graded.judgement, &graded.evidence, graded.explanation.counterexample.as_ref());
    let run_summary = graded.run_summary().map(|run_summary| {
        let diff = run_summary
            .diff
            .iter()
            .map(|row| json!({"side": row.side, "line": row.line, "pieces": pieces(row)}));
        let mut shown = json!({
            "isSmallest": example.is_some() && run_summary.setup.is_none(),
            "input": run_summary.input,
            "expected": run_summary.expected,
            "actual": run_summary.actual,
            "conversation": run_summary.conversation,
            "stderr": run_summary.stderr,
            "diff": diff.collect::<Vec<_>>(),
            "outline": example.map(|example| example.outline.clone()).unwrap_or_default(),
        });
        if let Some(setup) = &run_summary.setup {
            shown["setup"] = json!(setup);
        }
        if let Some(screen) = &run_summary.screen {
            shown["screen"] = json!(screen);
        }
        shown
    });
    let source = evidence.source.iter().map(
        |file| json!({"name": text::escape(&file.name), "text": text::escape_lines(&file.text)}),
    );
    let groups = judgement.groups.iter().filter(|group| group.name.is_some());
    let mut shown = json!({
        "verdict": judgement.verdict,
        "verdictWords": judgement.verdict.names().1,
        "score": cell.score(),
        "points": cell.points,
        "late": cell.is_late,
        "notes": cell.notes,
        "message": cell.doubt.as_deref().unwrap_or(graded.message()),
        "hints": graded.hints().map(ToString::to_string).collect::<Vec<_>>(),
        "file": graded.file,
        "language": graded.language,
        "failingTest": graded.failing_test(),
        "cpuMs": judgement.tests.iter().map(|test| test.cpu_ms).reduce(f64::max),
        "limitMs": evidence.time_limit_ms,
        "memoryKib": judgement.tests.iter().map(|test| test.memory_kib).max(),
        "passed": judgement.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count(),
        "run": judgement.tests.len(),
        "groups": groups.collect::<Vec<_>>(),
        "source": source.collect::<Vec<_>>(),
        "location": graded.explanation.location,
        "log": judgement.rejection.as_ref().map_or("", |rejection| &rejection.log),
        "exhibit": run_summary,
        "appeal": {
            "sourceHash": evidence.source_hash,
            "problemHash": evidence.problem_hash,
            "seed": evidence.seed.map(|seed| seed.to_string()),
            "toolchain": evidence.toolchain,
        },
    });
    if let Some(commit) = &graded.receipt.commit {
        shown["appeal"]["commit"] = json!(commit);
    }
    if judgement.checklist().next().is_some() {
        shown["checklist"] = judgement
            .checklist()
            .map(|test| json!({"name": test.name, "verdict": test.verdict}))
            .collect();
    }
    shown
}
