//! The HTML report, in Chromium. The steps are in `tests/browser`.

use crate::support::*;

const DEPTH: &str = "n = int(input())\ndepth = [0, 1]\nfor parent in map(int, input().split()):\n    depth.append(depth[parent] + 1)\nprint(max(depth))\n";

#[test]
fn it_can_be_sorted_filtered_and_opened() {
    need!("gcc", "python3", "node", "chromium");
    if !available(repository("tests/browser/node_modules").exists(), "`npm ci` in tests/browser") {
        return;
    }
    let course = Course::sum("");
    let input = "[input]\nlayout = \"n\\ntree\"\nvalues.n = { min = 2, max = 30 }\nvalues.tree = { tree = 'n', as = 'parents', parents_first = true }";
    course.write(
        "problems/depth/problem.toml",
        HEADER.replace("Sum", "Depth").replace(".c", ".py") + input,
    );
    course.write("problems/depth/reference.py", DEPTH);
    course.write(
        "problems/depth/statement.md",
        "Print the depth of a tree with $2 \\le n \\le 30$ nodes.",
    );
    let last_depth = DEPTH.replace("max(depth)", "depth[-1]");
    let programs = [
        ("s001/sum", SUM_PY),
        ("s001/depth", DEPTH),
        ("s002/sum", WRONG_PY),
        ("s002/depth", &last_depth),
        ("s003/sum", "a, b = map(int, input().split())\nprint(a // 0)\n"),
        ("s004/sum", "print(4)"),
        ("s004/depth", &last_depth.replace("-1", "n")),
        ("=1+1/sum", SUM_PY),
        ("<img src=x onerror=alert(1)>/sum", SUM_PY),
    ];
    programs
        .iter()
        .for_each(|(name, program)| drop(course.write(&format!("submissions/{name}.py"), program)));
    course.ok(&["grade", "--out=report.html"]);
    let browsed = run(course
        .program("node")
        .arg("--test")
        .current_dir(repository("tests/browser"))
        .env("REPORT", course.path("report.html")));
    assert_eq!(browsed.code, 0, "{}{}", browsed.stdout, browsed.stderr);
}
