mod c;
mod java;
mod javascript;
mod python;
mod rust;

use super::{Code, Finding, Subject};
use crate::syntax::Grammar;

/// A source, a rule such as `math except math.sqrt in f`, and the lines that are found.
/// In a source, `--- NAME` starts another file.
type Row<'a> = (&'a str, &'a str, &'a str);

fn parse(grammar: Grammar, source: &str) -> Code {
    let mut parts = source.split("\n--- ");
    let mut files = vec![("main", parts.next().unwrap())];
    files.extend(parts.map(|part| part.split_once('\n').unwrap()));
    Code::parse(grammar, &files)
}

fn find(code: &Code, rule: &str) -> String {
    let (rule, within) =
        rule.split_once(" in ").map_or((rule, None), |(rule, name)| (rule, Some(name)));
    let mut subjects = rule.split(" except ").map(|text| Subject::parse(text).unwrap());
    let subject = subjects.next().unwrap();
    match code.find(&subject, &Vec::from_iter(subjects), within) {
        Finding::Used(uses) => {
            let places = uses.iter().map(|own| format!("{}:{}", own.file, own.line));
            Vec::from_iter(places).join(" ").replace("main:", "")
        }
        Finding::Unused => "unused".to_owned(),
        Finding::NoSuchFunction => "no function".to_owned(),
        Finding::Unknown => "unknown".to_owned(),
    }
}

fn check(grammar: Grammar, rows: &[Row]) {
    let mut wrong = Vec::new();
    for (source, rule, expected) in rows {
        let found = find(&parse(grammar, source), rule);
        if found != *expected {
            wrong.push(format!("`{rule}` gave {found}, not {expected}, for:\n{source}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn subjects_are_described() {
    for (text, description) in [
        ("sorted", "`sorted`"),
        (" .sort() ", "the method `.sort`"),
        ("while", "a `while` loop"),
        ("Recursion", "recursion"),
        ("slice", "a slice"),
        ("slice()", "`slice`"),
        ("std::sort", "`std::sort`"),
        ("java.util.*", "`java.util.*`"),
        ("string.h", "the header `string.h`"),
        ("<bits/stdc++.h>", "the header `<bits/stdc++.h>`"),
        ("<<", "the operator `<<`"),
        ("*", "the operator `*`"),
        ("println!", "`println!`"),
    ] {
        assert_eq!(Subject::parse(text).unwrap().describe(), description);
    }
}

#[test]
fn nonsense_is_no_subject() {
    for text in [
        "", ".", "a..b", "a.", "for loop", "<>", "<a", ".a.b", "1st", "else", "f(x)", "*.h",
        "a\u{1b}",
    ] {
        let error = Subject::parse(text).unwrap_err();
        assert!(error.starts_with("a rule cannot be") && !error.contains('\u{1b}'), "{error}");
    }
}

#[test]
fn deep_and_long_code_needs_little_stack() {
    let times = |text: &str| text.repeat(3000);
    let numbered = |line: fn(usize) -> String| String::from_iter((0..3000).map(line));
    let aliases = numbered(|n| format!("let a{n} = a{};\n", n + 1));
    let circle = numbered(|n| format!("def f{n}(): f{}()\n", (n + 1) % 3000));
    let rows = [
        (Grammar::Python, format!("{}sorted{}", times("("), times(")")), "sorted", "1"),
        (Grammar::Python, format!("x{}.sort()", times(".f()")), ".sort", "1"),
        (Grammar::Python, format!("{}sorted", times("lambda: ")), "sorted", "unknown"),
        (Grammar::Python, circle + "def g(): g()", "loop in f0", "unused"),
        (Grammar::JavaScript, aliases + "eval(1)", "eval", "3001"),
        (Grammar::JavaScript, format!("let {}a{} = eval", times("["), times("]")), "eval", "1"),
        (Grammar::C, format!("void f() {}{}", times("{"), times("}")), "loop", "unknown"),
        (Grammar::Cpp, format!("int x = {}sort();", times("a::")), "goto", "unused"),
        (Grammar::Java, format!("class A {{ int x = 1{}; }}", times("+1")), "+", "1"),
        (Grammar::Rust, format!("fn f() {{ {}{}; }}", times("m!("), times(")")), "for", "unknown"),
    ];
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(move || {
        for (grammar, source, rule, expected) in rows {
            assert_eq!(find(&parse(grammar, &source), rule), expected, "{}", &source[..40]);
        }
    });
    thread.unwrap().join().unwrap();
}

#[test]
fn the_courses_class_is_not_the_librarys() {
    let source = "import java.util.*;\nclass A { Stack a; List b; }";
    let course = "import java.util.List;\npublic class Stack { class List {} }";
    let code = parse(Grammar::Java, source).beside(&[("Stack.java", course)]);
    assert_eq!(find(&code, "java.util.Stack"), "unused");
    assert_eq!(find(&code, "java.util.List"), "2");
    assert_eq!(find(&code, "Stack"), "2");
}
