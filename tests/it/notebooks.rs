//! Jupyter notebooks as Python programs.

use serde_json::json;

use crate::support::*;

fn notebook(cells: &[&str]) -> String {
    let code = cells.iter().map(|source| json!({"cell_type": "code", "source": source}));
    let title = json!({"cell_type": "markdown", "source": ["# Sum\n", "print(1)"]});
    json!({"nbformat": 4, "cells": Vec::from_iter([title].into_iter().chain(code))}).to_string()
}

#[test]
fn a_notebook_is_its_code_cells_and_a_line_is_given_by_its_cell() {
    need!("gcc", "python3");
    let course = Course::sum("");
    let read = "%matplotlib inline\n!ls\na, b = map(int, input().split())";
    assert_result(&course.judge("sum.ipynb", notebook(&[read, "print(a + b)"])), "AC", "passed");
    let crash = course.explain("sum.ipynb", notebook(&[read, "c = 0\nprint(a // c)"]));
    assert_result(&crash, "RE", "cell 3, line 2: ZeroDivisionError");
    assert_eq!(crash["location"]["cell"], json!({"cell": 3, "line": 2}));
    assert_result(
        &course.judge("sum.ipynb", notebook(&[read, "print(a +"])),
        "CE",
        "cell 3, line 1",
    );
    assert_result(
        &course.judge("sum.ipynb", &notebook(&[read])[..40]),
        "CE",
        "the notebook is damaged",
    );
}
