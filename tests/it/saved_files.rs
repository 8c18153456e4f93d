//! Files as people really save them give the same result as clean ones.

use crate::support::*;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}")
        .replace('\n', "\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

fn savings(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace('\n', "\r\n");
    let with_bom = format!("\u{FEFF}{windows}").into_bytes();
    let western = encoding_rs::WINDOWS_1252
        .encode(&windows.replace("求两个数的和", "déjà vu"))
        .0
        .into_owned();
    [
        with_bom,
        utf16(text),
        encoding_rs::GBK.encode(&windows).0.into_owned(),
        western,
        text.replace('\n', "\r").into_bytes(),
    ]
}

#[test]
fn sources_in_any_encoding_pass() {
    need!("gcc", "rustc", "python3", "java", "javac", "node");
    let course = Course::sum("");
    let sources = [
        ("c", format!("// 求两个数的和\n{SUM_C}")),
        ("py", format!("# -*- coding: gbk -*-\nnote = '求两个数的和。'\n{SUM_PY}")),
        ("rs", "// 求两个数的和\nfn main() { println!(\"5\"); }\n".to_owned()),
        ("js", "// 求两个数的和\nconsole.log(5);\n".to_owned()),
        ("java", "// 求两个数的和\nclass A { public static void main(String[] a) { System.out.println(5); } }\n".to_owned()),
    ];
    for (extension, source) in sources {
        for (index, bytes) in savings(&source).into_iter().enumerate() {
            course.write(&format!("submissions/{extension}{index}/sum.{extension}"), bytes);
        }
    }
    let report = course.json(&["grade", "--no-explain"]);
    assert_eq!(report["results"].as_array().unwrap().len(), 25);
    report["results"].as_array().unwrap().iter().for_each(|result| assert_result(result, "AC", ""));
}

#[test]
fn settings_and_tests_in_any_encoding_load() {
    need!("python3");
    let definition = format!(
        "# 求两个数的和\n{HEADER}[input]\ngenerate = false\nlayout = '''\nrepeat 2:\n\ta\n'''\nvalues.a = {{ min = 1, max = 9 }}\n"
    );
    let files = [
        ("problems/sum/problem.toml", definition.as_str()),
        ("leastcase.toml", "[aliases]\nsum = ['add']\n"),
        ("problems/sum/tests/1.in", "2 \n3"),
        ("problems/sum/tests/1.ans", "'2\\n3\\n'\n"),
    ];
    for index in 0..5 {
        let course = Course::sum("");
        files.iter().for_each(|(name, text)| drop(course.write(name, &savings(text)[index])));
        course.write(
            "submissions/s001/add.py",
            "import sys\nprint(repr(sys.stdin.buffer.read())[1:])",
        );
        assert_eq!(verdicts(&course.json(&["grade"])), ["s001 sum AC"], "saving {index}");
    }
}

#[test]
fn habits_of_each_language_are_accepted() {
    need!("gcc", "g++", "python3", "java", "javac", "node", "bash");
    let main = "public static void main(String[] args) { System.out.println(5); }";
    let programs = [
        (
            "SUM.C",
            "#include <stdio.h>\nint main() { int new = 5; printf(\"%d\", new); }".to_owned(),
        ),
        ("Sum.C", "#include <iostream>\nint main() { std::cout << 5; }".to_owned()),
        ("SUM.PY", "print(5)\nexit()".to_owned()),
        ("sum.py.txt", SUM_PY.to_owned()),
        ("sum", format!("#!C:/Python311/python3\r\n{SUM_PY}")),
        ("sum.sh", "#!/usr/bin/env bash\r\nread a b\r\necho $((a + b))\r\n".to_owned()),
        (
            "sum.js",
            "import { readFileSync } from 'fs';\nreadFileSync(0);\nconsole.log(5);".to_owned(),
        ),
        ("sum-1.java", format!("package hw1;\npublic class Sum {{ {main} }}")),
        ("sum.java", format!("class Helper {{}}\nclass Anything {{ {main} }}")),
    ];
    for (name, source) in programs {
        assert_result(&Course::sum("").judge(name, source), "AC", "");
    }
}

#[test]
fn a_file_named_like_a_library_does_not_hide_it() {
    need!("python3");
    assert_result(
        &Course::sum("").judge("heapq.py", "import heapq\nprint(heapq.nsmallest(1, [5, 7])[0])"),
        "AC",
        "",
    );
}

#[test]
fn a_program_that_cannot_start_is_ce_with_the_reason() {
    need!("gcc", "python3", "java", "javac");
    let programs = [
        ("sum.c", "".to_owned(), "the file is empty"),
        ("sum.py", "\u{FEFF}\r\n".to_owned(), "the file is empty"),
        ("sum", "".to_owned(), "the file is empty"),
        ("sum.c", "int f(void) { return 5; }".to_owned(), "undefined reference to `main'"),
        ("sum.java", "public class Sum {}".to_owned(), "no class has `public static void main"),
        (
            "sum.java",
            "public class Sum { public void main(String[] a) {} }".to_owned(),
            "not static",
        ),
        ("sum.c", format!("{SUM_C}{}", " ".repeat(1 << 20)), "larger than the limit of 1 MiB"),
    ];
    for (name, source, reason) in programs {
        let result = Course::sum("").judge(name, source);
        assert_result(&result, "CE", reason);
        assert_eq!(result["score"], 0);
    }
}

#[test]
fn utf16_with_no_mark_is_named_and_the_manual_s_command_converts_it() {
    need!("python3", "iconv", "sh");
    let (course, cause) = (Course::sum(""), "UTF-16 with no byte-order mark");
    assert_result(&course.judge("old.py", &utf16(SUM_PY)[2..]), "JE", cause);

    let manual = std::fs::read_to_string(repository("docs/languages.md")).unwrap();
    let command = manual.lines().find(|line| line.trim_start().starts_with("iconv ")).unwrap();
    assert_eq!(run(course.program("sh").args(["-c", command])).code, 0);
    course.ok(&["check", "sum.py"]);

    course.write("problems/sum/tests/1.in", &utf16("2 3\n")[2..]);
    assert_has(course.run(&["check", "sum.py"]).stderr, cause);
}
