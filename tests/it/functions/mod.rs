//! `[[functions]]` and `[[classes]]`.

mod authoring;
mod classes;
mod faults;
mod spellings;
mod values;

use serde_json::Value;

use crate::support::*;

const LIMITS: &str =
    "title = 'Task'\ntime_limit = '1s'\nmemory_limit = '256 MiB'\nreference = 'reference.py'\n";

const COUNT_BELOW: &str = "
[[functions]]
name = 'count_below'
params = { limit = { min = -100, max = 100 }, items = { list = { min = 0, max = 20 }, min = -100, max = 100 } }
returns = 'int'
";
const COUNT_BELOW_PY: &str =
    "def count_below(limit, items):\n    return sum(item < limit for item in items)\n";

/// A course with the one problem `task`.
fn task(declaration: &str, reference: &str) -> Course {
    let course = Course::empty();
    course.write("problems/task/problem.toml", format!("{LIMITS}{declaration}"));
    course.write("problems/task/reference.py", reference);
    course
}

fn count_below() -> Course {
    task(COUNT_BELOW, COUNT_BELOW_PY)
}

fn calls(result: &Value) -> &str {
    text(&result["counterexample"]["input"]).trim_end()
}

/// Each program is the only one in a folder of its own.
fn judge(course: &Course, extension: &str, source: &str) -> Value {
    course.judge(&format!("{}/task.{extension}", unique_name()), source)
}

fn explain(course: &Course, extension: &str, source: &str) -> Value {
    course.explain(&format!("{}/task.{extension}", unique_name()), source)
}
