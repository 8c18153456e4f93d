//! Every kind of value goes through every language and back. The values are those that the seed
//! generates, and the programs are the pack's own stubs.

use regex::{Captures, Regex};

use super::*;

/// `body` gets the line with a function's signature.
fn echoes(extension: &str, placeholder: &str, body: fn(&str) -> &'static str) {
    let (course, definition) = (
        Course::empty(),
        std::fs::read_to_string(repository("tests/data/calls/echo.toml")).unwrap(),
    );
    let name = Regex::new(r#"(?m)^name = "(\w+)""#).unwrap();
    let reference: String = name
        .captures_iter(&definition)
        .map(|name| format!("def {}(x): return x\n", &name[1]))
        .collect();
    course.write("problems/echo/problem.toml", definition);
    course.write("problems/echo/reference.py", reference);
    course.ok(&["pack", "--with-reference", "--out=pack"]);
    let stub = course.read(&format!("pack/stubs/echo.{extension}"));
    let unwritten = Regex::new(&format!(r"(.*\n *){}", regex::escape(placeholder))).unwrap();
    let program = unwritten
        .replace_all(&stub, |found: &Captures| format!("{}{}", &found[1], body(&found[1])));
    let result = course.judge(&format!("echo.{extension}"), &*program);
    assert_result(&result, "AC", "");
    assert_eq!(result["groups"].as_array().unwrap().len(), 16);
}

#[test]
fn through_python() {
    need!("python3");
    echoes("py", "raise NotImplementedError", |_| "return x");
}

#[test]
fn through_javascript() {
    need!("python3", "node");
    echoes("js", "throw new Error(\"not written yet\");", |_| "return x;");
}

#[test]
fn through_java() {
    need!("python3", "java", "javac");
    echoes(
        "java",
        "throw new UnsupportedOperationException(\"not written yet\");",
        |_| "return x;",
    );
}

#[test]
fn through_cpp() {
    need!("python3", "g++");
    echoes("cpp", "throw std::logic_error(\"not written yet\");", |_| "return x;");
}

#[test]
fn through_rust() {
    need!("python3", "rustc");
    echoes("rs", "todo!()", |signature| if signature.contains('&') { "x.to_owned()" } else { "x" });
}

#[test]
fn through_c() {
    need!("python3", "gcc");
    echoes("c", "abort();", |signature| {
        if signature.contains("result_rows") {
            "*result_rows = x_rows; *result_columns = x_columns; return x;"
        } else if signature.contains("result_length") {
            "*result_length = x_length; return (void *)x;"
        } else {
            "return x;"
        }
    });
}
