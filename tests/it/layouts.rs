//! A right program is accepted however its files are laid out, and whatever lies beside them.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::support::*;

type Files<'a> = &'a [(&'a str, &'a str)];

const C_MAIN: &str = "#include <stdio.h>\n#include \"add.h\"\nint main(void) {\n    long a, b;\n    scanf(\"%ld %ld\", &a, &b);\n    printf(\"%ld\\n\", add(a, b));\n}\n";
const C_HEADER: &str = "#pragma once\nlong add(long a, long b);\n";
const C_ADD: &str = "long add(long a, long b) { return a + b; }\n";
const PY_ADD: &str = "def add(a, b):\n    return a + b\n";
const PY_USE: &str = "print(add(*map(int, input().split())))\n";
const PY_TEMPLATE: &str = "def print_hi(name):\n    print(f'Hi, {name}')\n\nif __name__ == '__main__':\n    print_hi('there')\n";
const JAVA_USE: &str = "public static void main(String[] args) {\n    java.util.Scanner in = new java.util.Scanner(System.in);\n    System.out.println(Add.of(in.nextLong(), in.nextLong()));\n}\n";
const JAVA_ADD: &str = "public static long of(long a, long b) { return a + b; }\n";
const JS_USE: &str =
    "const [a, b] = fs.readFileSync(0, 'utf8').split(' ').map(Number);\nconsole.log(add(a, b));\n";
const RUST_USE: &str = "fn main() {\n    let line = std::io::stdin().lines().next().unwrap().unwrap();\n    let n: Vec<i64> = line.split(' ').map(|word| word.parse().unwrap()).collect();\n    println!(\"{}\", add::add(n[0], n[1]));\n}\n";
const RUST_ADD: &str = "pub fn add(a: i64, b: i64) -> i64 { a + b }\n";

/// Each layout is one student's, and all must be accepted. Returns the report.
#[track_caller]
fn all_accepted(course: &Course, layouts: &[Files]) -> serde_json::Value {
    for (index, files) in layouts.iter().enumerate() {
        for (name, content) in *files {
            course.write(&format!("submissions/s{index:03}/{name}"), content);
        }
    }
    let report = course.json(&["grade", "--no-explain"]);
    assert_eq!(results(&report).len(), layouts.len());
    results(&report).iter().for_each(|result| assert_result(result, "AC", ""));
    report
}

#[test]
fn c_finds_its_files_as_on_the_student_s_machine() {
    need!("gcc");
    let including = |name: &str| C_MAIN.replace("\"add.h\"", name);
    let called_from_main = format!("/* called from main() */\n{C_ADD}");
    let with_own_test = format!("{C_ADD}#ifdef TEST\nint main(void) {{}}\n#endif\n");
    let guarded = SUM_C.replace(
        "    long",
        "#ifndef ONLINE_JUDGE\nfreopen(\"in.txt\", \"r\", stdin);\n#endif\nlong",
    );
    let by_macro =
        "#define DEFINE(name, op) long name(long a, long b) { return a op b; }\nDEFINE(add, +)\n";
    let course = Course::sum("");
    all_accepted(
        &course,
        &[
            &[("sum/main.c", C_MAIN), ("sum/add.h", C_HEADER), ("sum/add.c", &called_from_main)],
            &[("sum.c", &including("\"Add.h\"")), ("add.h", C_HEADER), ("add.c", C_ADD)],
            &[
                ("sum.c", &including("\"lib\\add.h\"")),
                ("lib/add.h", C_HEADER),
                ("lib/add.c", C_ADD),
            ],
            &[("src/sum.c", C_MAIN), ("include/add.h", C_HEADER), ("src/maths.c", &with_own_test)],
            &[("sum.c", &including("<add.h>")), ("add.h", C_HEADER), ("add.c", C_ADD)],
            &[("sum.c", &including("\"add.inc\"")), ("add.inc", C_ADD)],
            &[
                ("sum/main.c", &including("\"add.c\"")),
                ("sum/add.c", C_ADD),
                ("sum/draft.c", "not C"),
            ],
            &[("sum/main.c", C_MAIN), ("sum/add.h", C_HEADER), ("sum/maths.c", by_macro)],
            &[
                ("sum/main.c", C_MAIN),
                ("sum/add.h", C_HEADER),
                ("sum/add.c", &C_ADD.replace('+', "*")),
                ("sum/add2.c", C_ADD),
            ],
            &[("sum.c", &SUM_C.replace("<stdio.h>", "<Stdio.h>"))],
            &[("sum.c", &guarded), ("in.txt", "1 1\n")],
            &[(
                "SUM.C",
                &format!("// std::cin would need C++\n{}", SUM_C.replace("long a", "long new, a")),
            )],
        ],
    );
    for file in ["s000/sum/main.c", "s000/sum/add.c", "s001/sum.c", "s002/sum.c", "s009/sum.c"] {
        course.ok(&["check", &format!("submissions/{file}")]);
    }
}

#[test]
fn cpp_links_the_members_that_its_headers_declare() {
    need!("g++");
    let main = "#include <cstdio>\n#include \"Pair.hpp\"\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", twice(Pair(a) + Pair(b)).get() / 2); }";
    let header = "struct Pair { Pair(long); ~Pair(); long get() const; long n; };\nPair operator+(const Pair &, const Pair &);\ntemplate <class T> T twice(T);\n#include \"Pair.tpp\"\n";
    all_accepted(
        &Course::sum(""),
        &[&[
            ("sum/main.cpp", main),
            ("sum/Pair.hpp", header),
            ("sum/Pair.tpp", "template <class T> T twice(T x) { return x + x; }"),
            (
                "sum/life.cpp",
                "#include \"Pair.hpp\"\nPair::Pair(long n) : n(n) {}\nPair::~Pair() {}",
            ),
            ("sum/get.cpp", "#include \"Pair.hpp\"\nlong Pair::get() const { return n; }"),
            (
                "sum/plus.cpp",
                "#include \"Pair.hpp\"\nPair operator +(const Pair &a, const Pair &b) { return a.n + b.n; }",
            ),
            ("sum/Triple.cpp", "long Triple::get() const { unfinished"),
        ]],
    );
}

#[test]
fn python_finds_its_modules_and_its_data() {
    need!("python3");
    let after = |start: &str| format!("{start}\n{PY_USE}");
    let if_present = format!(
        "import os, sys\nif os.path.exists('input.txt'):\n    sys.stdin = open('input.txt')\n{SUM_PY}"
    );
    let from_file = "a, b = map(int, input().split())\nprint(a + b + int(open(NAME).read()))\nopen(NAME, 'w').write('1')";
    let course = Course::sum("");
    course.write("problems/sum/tests/2.in", "4 5\n");
    all_accepted(
        &course,
        &[
            &[("sum.py", SUM_PY), ("main.py", PY_TEMPLATE)],
            &[("sum/sum.py", SUM_PY), ("sum/main.py", PY_TEMPLATE)],
            &[("sum/answer.py", SUM_PY), ("sum/main.py", PY_TEMPLATE)],
            &[("venv/sum.py", SUM_PY), ("venv/pyvenv.cfg", ""), ("main.py", PY_TEMPLATE)],
            &[("sum.py", PY_ADD), ("run.py", &after("from sum import add"))],
            &[("sum.py", &after("from lib.maths import add")), ("lib/maths.py", PY_ADD)],
            &[("src/sum.py", &after("from src.maths import add")), ("src/maths.py", PY_ADD)],
            &[("sum/__main__.py", &after("from .maths import add")), ("sum/maths.py", PY_ADD)],
            &[
                ("sum/main.py", &after("add = __import__('ma' + 'ths').add")),
                ("sum/maths.py", PY_ADD),
            ],
            &[
                ("sum/main.py", &format!("import random\n{SUM_PY}")),
                ("sum/bisect.py", "def unfinished(): pass"),
            ],
            &[("sum.py", &from_file.replace("NAME", "'data/zero.csv'")), ("data/zero.csv", "0")],
            &[("sum/go.py", &from_file.replace("NAME", "'ze' + 'ro'")), ("sum/zero", "0")],
            &[("sum.py", &if_present), ("input.txt", "1 1\n")],
            &[("project/main.py", SUM_PY), ("project/README.md", "words")],
        ],
    );
    for file in ["s000/sum.py", "s002/sum", "s004/sum.py", "s005/sum.py", "s010/sum.py"] {
        course.ok(&["check", &format!("submissions/{file}")]);
    }
}

#[test]
fn java_compiles_the_classes_that_are_used() {
    need!("java", "javac");
    let sum = |head: &str| format!("{head}\npublic class Sum {{ {JAVA_USE} }}");
    let add = |head: &str| {
        format!(
            "{head}\npublic class Add {{ {JAVA_ADD} public static void main(String[] a) {{}} }}"
        )
    };
    let course = Course::sum("");
    all_accepted(
        &course,
        &[
            &[
                ("sum/src/app/Sum.java", &sum("package app;")),
                ("sum/src/app/Add.java", &add("package app;")),
                ("sum/src/module-info.java", "module sum {}"),
            ],
            &[
                ("src/app/Sum.java", &sum("package app; import util.Add;")),
                ("src/util/Add.java", &add("package util;")),
                ("src/old/Add.java", "package old; class Add { unfinished"),
            ],
            &[
                (
                    "sum/Main.java",
                    "public class Main { public static void main(String[] a) { System.out.println(\"Hello\"); } }",
                ),
                ("sum/Go.java", &format!("class Go {{ {JAVA_USE} }}")),
                ("sum/Add.java", &add("")),
                ("sum/AddTest.java", "import org.junit.Test; class AddTest { Add a; }"),
            ],
            &[
                ("hw2/Sum.java", &sum("import java.util.*; class Own { Stack<Long> s; }")),
                ("hw2/Add.java", &add("")),
                ("hw1/Stack.java", "class Stack {}"),
            ],
            &[(
                "Sum.java",
                &format!(
                    "public class Sum {{ public static void main(String[] a) {{}} }} class Real {{ {JAVA_USE} }} class Add {{ {JAVA_ADD} }}"
                ),
            )],
        ],
    );
    course.ok(&["check", "submissions/s001/src/app/Sum.java"]);
}

#[test]
fn a_driver_s_second_class_may_have_a_main_of_its_own() {
    need!("java", "javac");
    let course = Course::sum("[drivers]\njava = ['Main.java', 'Reader.java']");
    course.edit("problems/sum/problem.toml", "reference = \"reference.c\"", "");
    let main = "package lab; public class Main { public static void main(String[] a) { System.out.println(Add.of(Reader.next(), Reader.next())); } }";
    let reader = "package lab; class Reader { static java.util.Scanner in = new java.util.Scanner(System.in); static long next() { return in.nextLong(); } public static void main(String[] a) {} }";
    course.write("problems/sum/Main.java", main);
    course.write("problems/sum/Reader.java", reader);
    let add = format!("package lab; class Add {{ {JAVA_ADD} }}");
    all_accepted(
        &course,
        &[
            &[("sum.java", &add)],
            &[("sum/Add.java", &add), ("sum/Main.java", "handed back, and broken")],
        ],
    );
}

#[test]
fn a_driver_finds_a_class_in_any_package() {
    need!("java", "javac");
    for package in ["", "package lab;"] {
        let course = Course::sum("[drivers]\njava = ['Main.java', 'Zero.java']");
        course.edit("problems/sum/problem.toml", "reference = \"reference.c\"", "");
        course.write(
            "problems/sum/Main.java",
            format!("{package} public class Main {{ {JAVA_USE} }}"),
        );
        course.write(
            "problems/sum/Zero.java",
            "package lib; public class Zero { public static int N; }",
        );
        let add = "class Add { static long of(long a, long b) { return a + b + Zero.N; } }";
        let own_zero = "class Zero { static int N; }";
        all_accepted(
            &course,
            &[
                &[("sum.java", &format!("package week1; import lib.*; {add}"))],
                &[("sum.java", &format!("import lib.*; {add}"))],
                &[("sum.java", add), ("Zero.java", own_zero)],
            ],
        );
    }
}

#[test]
fn a_main_outside_any_class_is_left_to_the_installed_jdk() {
    need!("java", "javac");
    let (course, source) = (Course::sum(""), "void main() { System.out.println(5); }\n");
    course.write("own/Sum.java", source);
    let is_taken = run(course.program("javac").arg("own/Sum.java")).code == 0;
    let result = course.judge("sum (1).java", source);
    assert_result(&result, if is_taken { "AC" } else { "CE" }, "");
    assert!(!text(&result["message"]).contains("no class has"), "{result}");
}

#[test]
fn javascript_and_rust_find_their_modules() {
    need!("node", "rustc");
    let common =
        |path: &str| format!("const fs = require('fs'), {{ add }} = require('{path}');\n{JS_USE}");
    let (exports, modern) = (
        "exports.add = (a, b) => a + b;",
        format!("import fs from 'fs';\nimport {{ add }} from './add.js';\n{JS_USE}"),
    );
    let in_comment = format!("/*\nimport fs from 'fs';\n*/\n{}", common("./add"));
    all_accepted(
        &Course::sum(""),
        &[
            &[("sum.js", &common("./Add")), ("add.js", exports)],
            &[
                ("sum.js", &in_comment),
                ("add/index.js", "exports.add = (a, b) => a + b + require('./zero.json');"),
                ("add/zero.json", "0"),
            ],
            &[("sum/index.js", &modern), ("sum/add.js", "export const add = (a, b) => a + b;")],
            &[
                ("sum/index.js", &common("./add.js")),
                ("sum/add.js", exports),
                ("sum/package.json", "{ broken"),
            ],
            &[
                ("sum/src/main.rs", &format!("mod add;\n{RUST_USE}")),
                (
                    "sum/src/add/mod.rs",
                    &format!("{RUST_ADD}const _: &str = include_str!(\"help.txt\");"),
                ),
                ("sum/src/add/help.txt", ""),
            ],
            &[
                ("src/bin/sum.rs", RUST_USE),
                ("src/lib.rs", RUST_ADD),
                ("src/main.rs", "fn main() {}"),
            ],
            &[("sum.rs", &format!("mod add;\n{RUST_USE}")), ("Add.rs", RUST_ADD)],
        ],
    );
}

#[test]
fn what_tools_leave_behind_counts_against_no_limit_and_gets_no_warning() {
    need!("python3");
    let course = Course::sum("");
    let folders = [
        "sum/.venv/lib/python3.11/site-packages/pip",
        "sum/tools/Scripts",
        "sum/node_modules/left-pad",
        "sum/build",
        ".venv/Lib",
        "cmake-build-debug",
        ".history",
    ];
    let names = folders.iter().flat_map(|folder| (0..40).map(move |n| format!("{folder}/m{n}.py")));
    let mut litter: Vec<String> = names.collect();
    litter.extend(["sum/tools/pyvenv.cfg", "work.iml", ".classpath", "sum.py~"].map(str::to_owned));
    let mut files: Vec<(&str, &str)> = litter.iter().map(|name| (&**name, PY_TEMPLATE)).collect();
    files.push(("sum/main.py", SUM_PY));
    std::fs::create_dir_all(course.path("submissions/s000/.venv/bin")).unwrap();
    std::os::unix::fs::symlink(
        "/usr/bin/python3",
        course.path("submissions/s000/.venv/bin/python"),
    )
    .unwrap();
    let report = all_accepted(&course, &[&files]);
    assert_eq!(report["warnings"], serde_json::json!([]));
    assert_eq!(report["results"][0]["source"].as_array().unwrap().len(), 1);

    let many: Vec<String> = ["node_modules/a", "build", ".git/objects"]
        .iter()
        .flat_map(|folder| (0..10_001).map(move |n| format!("{folder}/{n}.txt")))
        .collect();
    let mut entries: Vec<(&str, &[u8])> = many.iter().map(|name| (&**name, &b""[..])).collect();
    entries.extend([("venv/bin/python@", &b"/usr/bin/python3"[..]), ("sum.py", SUM_PY.as_bytes())]);
    course.write_zip("zipped/s001.zip", &entries);
    let report = course.json(&["grade", "zipped"]);
    assert_eq!(
        (verdicts(&report), &report["warnings"]),
        (vec!["s001 sum AC".to_owned()], &serde_json::json!([]))
    );
}

#[test]
fn a_program_of_many_modules_is_judged() {
    need!("python3");
    let course = Course::sum("");
    course.edit("problems/sum/problem.toml", "\"1s\"", "\"10s\"");
    let imports: String = (0..300).map(|n| format!("import m{n}\n")).collect();
    for student in ["s001", "s002"] {
        for n in 0..300 {
            let module = format!("def later():\n    import m{}\n", (n + 1) % 300);
            course.write(&format!("submissions/{student}/m{n}.py"), module);
        }
    }
    course.write("submissions/s001/sum.py", imports + SUM_PY);
    course.write("submissions/s002/sum.py", PY_ADD);
    assert_eq!(verdicts(&course.json(&["grade", "--no-explain"])), ["s001 sum AC", "s002 sum WA"]);
}

/// A right program of two files, and how its language writes the things that must not matter.
struct Language {
    extension: &'static str,
    files: [(&'static str, String); 2],
    comment: fn(&str) -> String,
    /// A declaration, with a number to keep its name apart.
    string: fn(usize, &str) -> String,
    template: &'static str,
    /// A wrong version of the second file.
    older: String,
}

fn languages() -> [Language; 6] {
    let block = |words: &str| format!("/*\n{words}\n*/\n");
    let c_string = |n: usize, words: &str| format!("static const char *note{n} = {words:?};\n");
    let c_files = |add: &'static str| {
        [
            ("", C_MAIN.replace("#include \"add.h\"\n", "long add(long, long);\n")),
            (add, C_ADD.to_owned()),
        ]
    };
    let c_template = "#include <stdio.h>\nint main() { puts(\"Hello\"); }\n";
    let wrong = |right: &str| right.replace("a + b", "a - b");
    let java_add = format!("class Add {{ {JAVA_ADD} }}\n");
    let js_add = "exports.add = (a, b) => a + b;\n";
    [
        Language {
            extension: "c",
            files: c_files("add.c"),
            comment: block,
            string: c_string,
            template: c_template,
            older: wrong(C_ADD),
        },
        Language {
            extension: "cpp",
            files: c_files("add.cpp"),
            comment: block,
            string: c_string,
            template: c_template,
            older: wrong(C_ADD),
        },
        Language {
            extension: "py",
            files: [("", format!("from add import add\n{PY_USE}")), ("add.py", PY_ADD.to_owned())],
            comment: |words| words.lines().map(|line| format!("# {line}\n")).collect(),
            string: |n, words| format!("note{n} = r'''\n{words}\n'''\n"),
            template: PY_TEMPLATE,
            older: wrong(PY_ADD),
        },
        Language {
            extension: "java",
            files: [("", format!("class Go {{ {JAVA_USE} }}\n")), ("Add.java", java_add.clone())],
            comment: block,
            string: |n, words| format!("class Note{n} {{ String s = {words:?}; }}\n"),
            template: "public class Main { public static void main(String[] a) { System.out.println(\"Hello\"); } }",
            older: wrong(&java_add),
        },
        Language {
            extension: "js",
            files: [
                ("", format!("const fs = require('fs'), {{ add }} = require('./add');\n{JS_USE}")),
                ("add.js", js_add.to_owned()),
            ],
            comment: block,
            string: |n, words| format!("const note{n} = `\n{words}\n`;\n"),
            template: "console.log('Hello');\n",
            older: wrong(js_add),
        },
        Language {
            extension: "rs",
            files: [("", format!("mod add;\n{RUST_USE}")), ("add.rs", RUST_ADD.to_owned())],
            comment: block,
            string: |n, words| format!("const NOTE{n}: &str = r#\"\n{words}\n\"#;\n"),
            template: "fn main() { println!(\"Hello\"); }\n",
            older: wrong(RUST_ADD),
        },
    ]
}

/// Each would change what is built, if it were taken for code.
const LOOKS_LIKE_CODE: [&str; 12] = [
    "called from main()",
    "int main(void) { return 1; }",
    "#include \"draft.c\"\n#include \"add.c\"\n#include \"add.cpp\"",
    "fn main() {}\nmod draft;",
    "import draft\nif __name__ == '__main__':\n    print(input())",
    "public class Draft { public static void main(String[] a) { new draft(); } }",
    "package other;",
    "import fs from 'fs';\nrequire('./draft'); process.stdin",
    "freopen(\"input.txt\", \"r\", stdin);",
    "draft",
    "input.txt",
    "long add(long a, long b) { return 0; }",
];

#[test]
fn comments_strings_litter_and_unused_files_change_no_verdict() {
    need!("gcc", "g++", "python3", "java", "javac", "node", "rustc");
    let (course, mut rng) = (Course::sum(""), ChaCha8Rng::seed_from_u64(1));
    let mut below = |end: usize| rng.next_u32() as usize % end;
    let mut students = 0;
    for language in languages() {
        let extension = language.extension;
        for _ in 0..5 {
            students += 1;
            let (folder, start) =
                [("", "sum"), ("sum/", "sum"), ("sum/", "go"), ("hw/sum/src/", "go")][below(4)];
            let write = |name: &str, content: &[u8]| {
                course.write(&format!("submissions/s{students:03}/{folder}{name}"), content);
            };
            for (index, (name, content)) in language.files.iter().enumerate() {
                let [before, after, quoted] =
                    [(); 3].map(|()| LOOKS_LIKE_CODE[below(LOOKS_LIKE_CODE.len())]);
                let [before, after] = [before, after].map(language.comment);
                let content =
                    format!("{before}{content}{}{after}", (language.string)(index, quoted));
                let own_name = format!("{start}.{extension}");
                write(if index == 0 { &own_name } else { name }, content.as_bytes());
            }
            let utf16: Vec<u8> =
                language.template.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let extras: [(String, &[u8]); 12] = [
                (format!("main.{extension}"), language.template.as_bytes()),
                (format!("draft.{extension}"), b"this is ( no program"),
                (format!("aaa.{extension}"), language.older.as_bytes()),
                (format!("old/{}", language.files[1].0), language.older.as_bytes()),
                (format!("empty.{extension}"), b""),
                (format!("wide.{extension}"), &utf16),
                (format!("huge.{extension}"), &[b' '; (1 << 20) + 1]),
                (format!("build/main.{extension}"), language.template.as_bytes()),
                (format!(".venv/lib/sum/other.{extension}"), b"litter"),
                ("plot.py".to_owned(), b"print('a picture')\n"),
                ("input.txt".to_owned(), b"1 1\n"),
                ("report.pdf".to_owned(), b"%PDF\xFF\0\n\0"),
            ];
            for (name, content) in extras.iter().filter(|_| below(2) == 0) {
                write(name, content);
            }
        }
    }
    let report = course.json(&["grade", "--no-explain"]);
    assert_eq!(results(&report).len(), students);
    results(&report).iter().for_each(|result| assert_result(result, "AC", ""));
}
