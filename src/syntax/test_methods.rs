//! The tests that a file of Python's or Java's unit tests declares.

use std::ops::Range;

use tree_sitter::Node;

use super::Grammar;
use super::tree::{children, field_text, identifiers, text, walk};

const JUNIT_MARKS: [&str; 5] =
    ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];

#[derive(Debug, Default)]
pub struct TestMethod {
    /// In Java, as its class loader names it. Empty for a function.
    pub class: String,
    /// Its class extends another, as that of a `unittest` test must.
    pub has_base: bool,
    pub name: String,
    /// From `@DisplayName` or `@GradedTest`.
    pub title: Option<String>,
    /// From `@weight`, `@partial_credit` or `@GradedTest`, where that is a plain number.
    pub weight: Option<f64>,
    pub is_hidden: bool,
    pub is_disabled: bool,
    /// With its decorators or annotations.
    pub span: Range<usize>,
}

impl Grammar {
    pub fn test_methods(self, source: &str) -> Vec<TestMethod> {
        match (self, self.parse(source)) {
            (Grammar::Python, Some(tree)) => of_python(tree.root_node(), source),
            (Grammar::Java, Some(tree)) => of_java(tree.root_node(), source),
            _ => Vec::new(),
        }
    }
}

fn of_python(root: Node, source: &str) -> Vec<TestMethod> {
    let mut tests = Vec::new();
    walk(root, None, |node, _, class: Option<Node>| match node.kind() {
        "class_definition" => Some(Some(node)),
        "function_definition" => {
            let name = field_text(node, "name", source);
            let whole = node.parent().filter(|own| own.kind() == "decorated_definition");
            let bases = class.map_or("", |class| field_text(class, "superclasses", source));
            let mut test = TestMethod {
                class: class.map_or("", |class| field_text(class, "name", source)).to_owned(),
                has_base: !["", "()", "(object)"].contains(&bases),
                name: name.to_owned(),
                span: whole.unwrap_or(node).byte_range(),
                ..TestMethod::default()
            };
            for decorator in whole.into_iter().flat_map(children) {
                let call = text(decorator, source).strip_prefix('@').unwrap_or_default();
                let (callee, argument) = call.split_once('(').unwrap_or((call, ""));
                match callee.rsplit('.').next() {
                    Some("weight" | "partial_credit") => {
                        test.weight = argument.split(')').next().and_then(number);
                    }
                    Some("skip") => test.is_disabled = true,
                    _ => {}
                }
            }
            if name.starts_with("test") {
                tests.push(test);
            }
            None
        }
        _ => Some(class),
    });
    tests
}

fn of_java(root: Node, source: &str) -> Vec<TestMethod> {
    let (mut tests, mut package, mut classes) = (Vec::new(), String::new(), Vec::new());
    walk(root, None, |node, _, outer: Option<usize>| match node.kind() {
        "package_declaration" => {
            package = identifiers(node, source).join(".") + ".";
            None
        }
        "class_declaration" => {
            let name = field_text(node, "name", source);
            let full_name = match outer {
                Some(outer) => format!("{}${name}", &classes[outer]),
                None => format!("{package}{name}"),
            };
            classes.push(full_name);
            let is_disabled = annotations(node, source).any(|(name, _)| is_disabling(name));
            (!is_disabled).then_some(Some(classes.len() - 1))
        }
        "method_declaration" => {
            let test = junit_test(node, source)?;
            tests.push(TestMethod { class: classes[outer?].clone(), ..test });
            None
        }
        _ => Some(outer),
    });
    tests
}

fn junit_test(method: Node, source: &str) -> Option<TestMethod> {
    let name = field_text(method, "name", source).to_owned();
    // JUnit 3 has no annotations.
    let class = method.parent()?.parent()?;
    let mut is_test =
        name.starts_with("test") && field_text(class, "superclass", source).ends_with("TestCase");
    let mut test = TestMethod { name, span: method.byte_range(), ..TestMethod::default() };
    for (mark, arguments) in annotations(method, source) {
        is_test |= JUNIT_MARKS.contains(&mark);
        test.is_disabled |= is_disabling(mark);
        for argument in arguments {
            let value = argument.child_by_field_name("value").unwrap_or(argument);
            let words = text(value, source);
            match (mark, field_text(argument, "key", source)) {
                ("DisplayName", _) | ("GradedTest", "name") if value.kind() == "string_literal" => {
                    test.title = Some(words[1..words.len() - 1].replace("\\\"", "\""));
                }
                ("GradedTest", "max_score" | "points") => test.weight = number(words),
                ("GradedTest", "visibility") => {
                    test.is_hidden = !words.to_lowercase().contains("visible");
                }
                _ => {}
            }
        }
    }
    is_test.then_some(test)
}

fn is_disabling(annotation: &str) -> bool {
    annotation == "Ignore" || annotation == "Disabled"
}

/// The last part of each one's name, and its arguments.
fn annotations<'a>(
    node: Node<'a>,
    source: &'a str,
) -> impl Iterator<Item = (&'a str, Vec<Node<'a>>)> {
    let modifiers = children(node).into_iter().filter(|child| child.kind() == "modifiers");
    modifiers.flat_map(children).map(|annotation| {
        let name = field_text(annotation, "name", source).rsplit('.').next().unwrap_or_default();
        (name, annotation.child_by_field_name("arguments").map_or(Vec::new(), children))
    })
}

fn number(literal: &str) -> Option<f64> {
    let number = literal.trim().trim_end_matches(['f', 'F', 'd', 'D']).parse().ok()?;
    (0.0..=1e6).contains(&number).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_s_weights_are_read_where_they_are_plain_numbers() {
        let source = "class A(unittest.TestCase):\n  @weight(2.5)  # most\n  def test_a(self): pass\n  \
            @weight(N)\n  def test_b(self): pass\n  def helper(self): pass\n# def test_no():\ndef test_c(): pass\n";
        let tests = Grammar::Python.test_methods(source);
        let found = Vec::from_iter(tests.iter().map(|own| (&*own.name, own.weight, own.has_base)));
        assert_eq!(
            found,
            [("test_a", Some(2.5), true), ("test_b", None, true), ("test_c", None, false)]
        );
        assert!(source[tests[0].span.clone()].starts_with("@weight(2.5)"));
    }

    #[test]
    fn junit_s_tests_are_those_with_its_annotations() {
        let source = r#"package hw; class T { @Test @DisplayName("adds") void a() {} void b() {}
            @Nested class In { @org.junit.Test @GradedTest(max_score = 3, visibility = "hidden") void c() {} }
            @Disabled class Off { @Test void d() {} } }"#;
        let tests = Grammar::Java.test_methods(source);
        let found = tests.iter().map(|own| (&*own.class, &*own.name, own.weight, own.is_hidden));
        assert_eq!(
            Vec::from_iter(found),
            [("hw.T", "a", None, false), ("hw.T$In", "c", Some(3.0), true)]
        );
        assert_eq!(tests[0].title.as_deref(), Some("adds"));
    }
}
