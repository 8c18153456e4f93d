use super::check;
use crate::syntax::Grammar;

#[test]
fn names_are_followed() {
    let rows = [
        ("Math.max(1); // Math.min", "Math.max", "1"),
        ("const { max: m } = Math;\nm(1);", "Math.max", "1 2"),
        ("const M = globalThis.Math;\nM['max'](1);", "Math.max", "2"),
        ("const f = require('node:fs');\nf.readFileSync(0);", "fs", "1 2"),
        ("const { readFileSync } = require('fs');", "fs.readFileSync", "1"),
        ("import { sortBy as s } from 'lodash';\ns(a);", "lodash.sortBy", "1 2"),
        ("import * as _ from 'lodash';\n_.sortBy(a);", "lodash.sortBy", "2"),
        ("const a = new Set();", "Set", "1"),
        ("function f(a) { return a\n.sort(); }", ".sort", "2"),
        ("Array.prototype.sort.call(a);", ".sort", "1"),
        ("const a = [];\na.sort();", "Array.prototype.sort", "2"),
    ];
    check(Grammar::JavaScript, &rows);
}

#[test]
fn the_students_own_names_break_no_rule() {
    let rows = [
        ("parseInt(1); function parseInt() {}", "parseInt", "unused"),
        ("function f({ parseInt }, [Set]) { parseInt(Set); }", "parseInt", "unused"),
        ("{ let Set; }\nnew Set();", "Set", "2"),
        ("{ var Set; }\nnew Set();", "Set", "unused"),
        (
            "const { Set } = require('./own');\nnew Set();\n--- own.js\nclass Set {}",
            "Set",
            "unused",
        ),
        ("class A { sort() {} }\nnew A().sort();", ".sort", "unused"),
        ("const a = { sort() {} };\na.sort();", ".sort", "unused"),
        ("A.prototype.sort = function () {};\nfunction f(a) { a.sort(); }", ".sort", "unknown"),
        ("class A { a = []; sort() { this.a.sort(); } }", ".sort", "1"),
    ];
    check(Grammar::JavaScript, &rows);
}

#[test]
fn constructs_are_found() {
    let rows = [
        ("for (const x of a) {}\na.forEach(x => x);", "loop", "1"),
        ("const f = n => f(n - 1);", "recursion", "1"),
        ("function f(a) { a.forEach(x => f(x)); }", "recursion", "1"),
        ("function f() { a.on('line', () => f()); }", "recursion", "unknown"),
        ("g(function f() { f(); });", "recursion", "1"),
        ("let a = 0; a++;\nfunction f() { a++; }", "global", "2"),
        ("a === b;", "==", "1"),
        ("exports.countBelow = () => { for (;;); };", "loop in count_below", "1"),
        ("module.exports = { f(a) { for (;;); } };", "loop in f", "1"),
        (
            "import { g } from './b.js';\nconst f = () => g();\n--- b.js\nexport function g() { for (;;); }",
            "loop in f",
            "b.js:1",
        ),
    ];
    check(Grammar::JavaScript, &rows);
}
