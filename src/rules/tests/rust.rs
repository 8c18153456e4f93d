use super::check;
use crate::syntax::Grammar;

#[test]
fn names_are_followed() {
    let rows = [
        (
            "use std::{cmp, collections::{HashMap as M}};\nfn f() { M::new(); }",
            "std::collections::HashMap",
            "1 2",
        ),
        ("use std::collections::*;\nfn f(a: HashSet<i32>) {}", "std::collections::HashSet", "2"),
        (
            "use std::collections::*;\nfn f(a: Vec<u8>, b: VecDeque<u8>) {}",
            "std::collections except VecDeque",
            "unused",
        ),
        ("use std::cmp::{self};\nfn f() { cmp::max(1, 2); }", "std::cmp::max", "2"),
        ("use core::cmp::max;\nfn f() { let max = max(1, 2);\ng(max); }", "std::cmp::max", "1 2"),
        ("fn f(a: &mut [i32]) { a.sort(); }", ".sort", "1"),
        ("fn f() { <[i32]>::sort(a); }", ".sort", "1"),
        ("fn f() { let mut a = vec![1];\na.push(1); }", "Vec::push", "2"),
        ("fn f() { println!(\"{}\",\na.iter().max()); }", ".max", "2"),
        ("fn f() { println!(\"a.max()\"); }", ".max", "unused"),
        ("fn f() { println!(\"{n}\", n = 1); }", "assignment", "unused"),
        ("fn f() { println!(); }", "println", "1"),
        ("macro_rules! s { ($a:expr) => { $a.sort() }; }\nfn f() { s!(a); }", ".sort", "2"),
        ("#[cfg(test)]\nmod checks { fn f() { a.sort(); } }", ".sort", "unused"),
    ];
    check(Grammar::Rust, &rows);
}

#[test]
fn the_students_own_names_break_no_rule() {
    let rows = [
        ("fn max() {}\nfn f() { max(); }", "max", "unused"),
        ("fn f() { if let Some(max) = a { g(max); } }", "max", "unused"),
        ("struct Vec; fn f(a: Vec) {}", "Vec", "unused"),
        (
            "struct A; impl A { fn sort(&self) {} }\nfn f(a: Box<A>) { a.sort(); }",
            ".sort",
            "unused",
        ),
        ("struct A { a: Vec<u8> }\nimpl A { fn sort(&mut self) { self.a.sort(); } }", ".sort", "2"),
        (
            "impl T for Vec<u8> { fn sort(&self) {} }\nfn f(a: Vec<u8>) { a.sort(); }",
            ".sort",
            "unknown",
        ),
        ("mod own; use own::*;\nfn f() { max(); }\n--- own.rs\npub fn max() {}", "max", "unused"),
        ("mod own { pub fn max() {} }\nuse self::own::max;\nfn f() { max(); }", "max", "unused"),
    ];
    check(Grammar::Rust, &rows);
}

#[test]
fn constructs_are_found() {
    let rows = [
        ("fn f() { loop {}\nwhile a {} }", "loop", "1 2"),
        ("fn f() { unsafe {} }", "unsafe", "1"),
        ("static A: u8 = 1;\nstatic mut B: u8 = 1;", "global", "2"),
        ("fn f(n: u8) { assert!(f(n) > 1); }", "recursion", "1"),
        ("struct A; impl A { fn f() { Self::f() } }", "recursion in A::f", "1"),
        ("struct A { len: u8 } impl A { fn len(&self) -> u8 { self.len } }", "recursion", "unused"),
        ("impl T for Vec<u8> { fn len(&self) { self.len() } }", "recursion", "unknown"),
        ("mod b; fn f() { b::g() }\n--- b.rs\npub fn g() { super::f() }", "recursion", "1 b.rs:1"),
    ];
    check(Grammar::Rust, &rows);
}
