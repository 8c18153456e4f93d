//! What the targets in `fuzz/` run. Each panics if a property does not hold.

use std::sync::LazyLock;

use crate::compare::{self, Comparison, Tolerance, Unit};
use crate::document::{self, Mistake, Table};
use crate::input::{self, Format};

const VALUES: [&str; 10] = [
    "n = { min = 0, max = 6 }",
    "m = { min = 0, max = 'n + 2' }",
    "t = { min = 1, max = 3 }",
    "a = { list = 'n', min = -2, max = 4, distinct = true, sorted = true }",
    "s = { alphabet = 'aé ', length = { min = 0, max = 5 } }",
    "g = { graph = 'n', edges = 'm', weight = { min = 0, max = 1, decimals = 1 } }",
    "p = { tree = 'n', as = 'parents' }",
    "x = { node_of = 'g' }",
    "e = { edge_of = 'g' }",
    "w = { grid = ['n', 'm'], alphabet = '.#', once = 'S' }",
];

fn declare(layout: &str) -> (String, Result<Format, Vec<Mistake>>) {
    let is_used = |value: &&str| {
        layout.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == &value[..1])
    };
    let values: Vec<&str> = VALUES.into_iter().filter(is_used).collect();
    let source = format!("layout = '''\n{layout}\n'''\n[values]\n{}", values.join("\n"));
    let format = document::read(&source, |root: &Table| input::declare(root));
    (source, format)
}

/// Any text as a layout is refused with a mistake that can be shown, or it can be generated from.
pub fn layout(text: &str) {
    match declare(text) {
        (source, Err(mistakes)) => assert!(
            !document::BadFile::new("layout".as_ref(), source, mistakes).render().is_empty()
        ),
        (_, Ok(format)) => assert!(!input::plan(&format, 0).is_empty()),
    }
}

/// Any text as an input is refused at a real place, or it is still valid when tidied.
pub fn input(text: &str) {
    const LAYOUT: &str =
        "repeat t until 9:\n n m\n either 0 a\n or 1 s\n or 2 p\n or 3\n  w\n or 4\n  g\n  x e";
    static FORMAT: LazyLock<Format> = LazyLock::new(|| declare(LAYOUT).1.expect("a valid layout"));
    match FORMAT.validate(text) {
        Err(mistake) => assert!(text.get(mistake.span).is_some()),
        Ok(()) => {
            FORMAT.outline(text);
            assert!(FORMAT.tidy(text).is_none_or(|tidied| FORMAT.validate(&tidied).is_ok()));
        }
    }
}

/// Any difference can be described and shown without a control character.
pub fn compare(mode: u8, expected: &[u8], actual: &[u8]) {
    let comparison = Comparison {
        unit: [Unit::Exact, Unit::Lines, Unit::Tokens, Unit::Lines][usize::from(mode & 3)],
        any_order: mode & 3 == 3,
        ignore_case: mode & 4 != 0,
        tolerance: (mode & 8 != 0 && matches!(mode & 3, 1 | 2))
            .then_some(Tolerance { absolute: 1e-6, relative: 1e-6 }),
    };
    assert!(comparison.difference(expected, expected).is_none());
    if let Some(difference) = comparison.difference(expected, actual) {
        let rows = compare::diff(&comparison, expected, actual);
        assert!(
            rows.iter()
                .all(|row| row.marks.iter().all(|mark| row.text.get(mark.clone()).is_some()))
        );
        let texts = rows
            .into_iter()
            .map(|row| row.text)
            .chain([comparison.describe(&difference)])
            .chain(compare::hint(&comparison, expected, actual));
        assert!(!texts.collect::<String>().contains(char::is_control));
    }
}
