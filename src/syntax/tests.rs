use super::Grammar::{self, C, Cpp, Java, JavaScript, Python, Rust};

const JAVA_MAIN: &str = "public static void main(String[] a) {}";

fn imports(grammar: Grammar, source: &str) -> Vec<String> {
    let imports = grammar.summarize(source).imports.into_iter();
    imports.map(|import| import.paths.last().unwrap().clone()).collect()
}

#[test]
fn a_start_is_found_however_it_is_written() {
    let cases = [
        (C, "main() { f(); }"),
        (C, "main(int n, char **a) {}"),
        (C, "int main(n, a) int n; char **a; {}"),
        (C, "int /* it */ main\n(void) { oops }"),
        (C, "#ifndef TESTING\nint main(void) {}\n#endif\n"),
        (C, "#define ALONE\n#ifdef ALONE\nint main(void) {}\n#endif\n"),
        (Cpp, "#define int long long\nsigned main() {}"),
        (Cpp, "auto main() -> int {}"),
        (Rust, "pub fn main() -> Result<(), E> { Ok(()) }"),
        (Python, "a, b = 1, 2\nprint(a + b)"),
        (Python, "def go(): pass\nif __name__ == '__main__':\n    go()"),
        (Python, "def broken(:"),
        (JavaScript, "(() => { go(); })();"),
        (Java, "void main() { IO.println(5); }"),
    ];
    for (grammar, source) in cases {
        assert!(grammar.summarize(source).has_start, "{source}");
    }
}

#[test]
fn a_comment_a_string_or_a_namesake_is_no_start() {
    let cases = [
        (C, "/* called from main() */ int add(void) { return *\"int main() {}\"; }"),
        (C, "int main(void);\nint domain(void) { return main(); }"),
        (C, "#ifdef TEST\nint main(void) {}\n#endif\n"),
        (C, "#if 0\nint main(void) {}\n#endif\n"),
        (Cpp, "struct A { int main() { return 1; } int go(); };\nauto s = R\"(\nint main() {})\";"),
        (Rust, "// fn main() {}\nconst S: &str = \"fn main() {}\";\nmod demo { fn main() {} }"),
        (Python, "'''\nprint(input())\n'''\n# if __name__ == '__main__':\ndef f():\n    print(1)"),
        (JavaScript, "// process.stdin\nconst fs = require('fs');\nexports.f = () => g();"),
        (Java, "class A { String s = \"void main(String[] a) {}\"; /* void main() {} */ }"),
    ];
    for (grammar, source) in cases {
        assert!(!grammar.summarize(source).has_start, "{source}");
    }
}

#[test]
fn imports_are_read_from_code_alone() {
    let c = "/*\n#include \"old.h\"\n*/\n#include <stdio.h>\n# include \"lib\\new.h\" // \"x.h\"\n";
    assert_eq!(imports(C, c), ["stdio.h", "lib\\new.h"]);
    let python = "'''\nimport old\n'''\nimport a.b as c, d\ndef f():\n    from ..e import g as h";
    assert_eq!(imports(Python, python), ["a.py", "a/b.py", "d.py", "../e.py", "../e/g.py"]);
    let rust = "// mod old;\nmod a { mod b; }\n#[path = \"x.rs\"] mod c;\nconst S: &str = include_str!(\"d.txt\");";
    assert_eq!(imports(Rust, rust), ["a/b/mod.rs", "x.rs", "d.txt"]);
    let script = "const s = './old'; require('fs'); require('./a'); export * from \"../b\";";
    assert_eq!(imports(JavaScript, script), ["./a/index.js", "../b/index.js"]);
}

#[test]
fn c_tells_what_it_defines_from_what_it_needs() {
    let source = "int add(int, int); extern int calls; static int own(void) { return add(1, 2); }\n\
                  int total; int (*hook)(int); char *name(void) { int local; }\nold(a) { return a; }";
    let summary = C.summarize(source);
    let defined: Vec<&str> = summary.definitions.iter().map(|own| &*own.name).collect();
    assert_eq!(defined, ["total", "hook", "name", "old"]);
    assert_eq!(Vec::from_iter(&summary.declared), ["add", "calls"]);
    assert!(summary.used.contains("add") && !summary.used.contains("calls"));

    let header = Cpp.summarize("class Stack { ~Stack(); int &top() const; int size; };");
    assert_eq!(Vec::from_iter(&header.declared), ["Stack::top", "Stack::~Stack"]);
    let body = Cpp.summarize("int &lab::Stack::top() const {} const int N = 1;");
    let defined: Vec<&str> = body.definitions.iter().map(|own| &*own.name).collect();
    assert_eq!(defined, ["top", "Stack::top"]);
}

#[test]
fn java_s_main_is_found_wherever_it_is() {
    let cases = [
        ("package hw1.a; public class Sum { MAIN }", Some("Sum"), vec!["hw1.a.Sum"]),
        ("class Helper { char c = '}'; } class Go { Object o = Go.class; MAIN }", None, vec!["Go"]),
        (
            "// public class Old\npublic final class A { static class B { MAIN } }",
            Some("A"),
            vec!["A$B"],
        ),
        ("class Test { MAIN } public class Real { MAIN }", Some("Real"), vec!["Real", "Test"]),
        ("public class A { String s = \"MAIN\"; /* MAIN */ }", Some("A"), vec![]),
        ("import module java.base; public enum E { X; MAIN }", Some("E"), vec!["E"]),
    ];
    for (source, public_class, main_classes) in cases {
        let found = Java.summarize(&source.replace("MAIN", JAVA_MAIN)).java;
        assert_eq!(found.public_class.as_deref(), public_class, "{source}");
        assert_eq!(found.main_classes, main_classes, "{source}");
        assert!(!found.is_compact);
    }
    assert!(Java.summarize("public class Pair {} void main() {}").java.is_compact);
}

#[test]
fn java_needs_classes_by_their_full_names() {
    let source = "package app; import java.util.Stack; import lib.*;\n\
                  class A { class Own {} Own o; Stack s; int Count = Add.of(deep.Util.X); } // Old";
    let used = Java.summarize(source).used;
    for name in ["app.Add", "lib.Add", "deep.Util", "java.util.Stack"] {
        assert!(used.contains(name), "{name}");
    }
    for name in ["app.Own", "app.Stack", "app.Count", "app.Old"] {
        assert!(!used.contains(name), "{name}");
    }
}

#[test]
fn only_a_redirection_that_always_happens_is_reported() {
    let in_main = |body: &str| format!("int main() {{\n{body}\n}}\n");
    let call = "freopen(\"in.txt\", \"r\", stdin);";
    let cases = [
        (Cpp, in_main(call), vec![2]),
        (C, in_main(&format!("#ifndef LOCAL\n{call}\n#endif")), vec![3]),
        (C, in_main(&format!("#ifndef ONLINE_JUDGE\n{call}\n#endif")), vec![]),
        (C, in_main(&format!("#if defined(ONLINE_JUDGE)\n#else\n{call}\n#endif")), vec![]),
        (C, in_main(&format!("#ifdef _WIN32\n{call}\n#endif")), vec![]),
        (C, in_main(&format!("if (fopen(\"in.txt\", \"r\")) {call}")), vec![]),
        (C, in_main(&format!("// {call}\nfreopen(NULL, \"rb\", stdin);")), vec![]),
        (C, format!("void unused(void) {{ {call} }}"), vec![]),
        (Python, "import sys\nsys.stdin = open('in.txt')".to_owned(), vec![2]),
        (Python, "import sys\nsys.stdin = open(0)".to_owned(), vec![]),
        (
            Java,
            "class A { void main() {\nSystem.setIn(new FileInputStream(\"in\")); } }".to_owned(),
            vec![2],
        ),
    ];
    for (grammar, source, lines) in cases {
        let found = grammar.summarize(&source).redirections;
        assert_eq!(found.iter().map(|found| found.line).collect::<Vec<_>>(), lines, "{source}");
    }
}

#[test]
fn a_dialect_is_told_by_code_alone() {
    assert!(Cpp.summarize("#include <iostream>\nint main() {}").is_cpp);
    assert!(
        !Cpp.summarize("#include <stdio.h>\n// not std::cout\nint main() { int new = 5; }").is_cpp
    );
    assert!(JavaScript.summarize("for await (const line of lines) {}").is_es_module);
    assert!(
        !JavaScript
            .summarize("/*\nimport fs from 'fs';\n*/ async function f() { await g(); }")
            .is_es_module
    );
}

#[test]
fn a_very_deep_tree_is_read_to_its_end() {
    let deep = format!("{}1{}", "(".repeat(50_000), ")".repeat(50_000));
    assert!(C.summarize(&format!("int x = {deep};\nint main(void) {{}}")).has_start);
    assert_eq!(imports(Python, &format!("x = {deep}\nimport last")), ["last.py"]);
}
