//! A problem so easy that all its cost is the grader's, in each contender's layout.

use std::path::PathBuf;

use crate::folder::Folder;

pub const SOURCE: &str = r#"#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }
"#;

/// A folder with the right solution as `sum.c`, built as `program`.
pub struct Sum {
    pub folder: Folder,
    pub program: PathBuf,
    pub tests: usize,
}

impl Sum {
    pub fn with_tests(tests: usize) -> Self {
        let folder = Folder::new();
        let program = folder.compile(&folder.write("sum.c", SOURCE));
        folder.write(
            "problems/sum/problem.toml",
            "title = 'Sum'\ntime_limit = '1s'\nmemory_limit = '256 MiB'\nreference = 'sum.c'",
        );
        folder.write("problems/sum/sum.c", SOURCE);
        folder.write("kattis/sum/problem.yaml", "name: Sum\n");
        folder.write("kattis/sum/submissions/accepted/sum.c", SOURCE);
        let sum = Self { folder, program, tests };
        sum.write_tests(1);
        sum
    }

    /// Another `addend` makes every test new.
    pub fn write_tests(&self, addend: usize) {
        let layouts =
            [("problems/sum/tests", "ans"), ("kattis/sum/data/secret", "ans"), ("test", "out")];
        for (place, answer) in layouts {
            for test in 0..self.tests {
                self.folder.write(&format!("{place}/{test}.in"), format!("{test} {addend}\n"));
                self.folder
                    .write(&format!("{place}/{test}.{answer}"), format!("{}\n", test + addend));
            }
        }
    }
}
