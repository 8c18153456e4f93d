use super::check;
use crate::syntax::Grammar;

#[test]
fn names_are_followed() {
    let rows = [
        (
            "import java.util.LinkedList;\nclass A { LinkedList<A> a; }",
            "java.util.LinkedList",
            "1 2",
        ),
        (
            "import java.util.*;\nclass A { Object a = new LinkedList<>(); }",
            "java.util.LinkedList",
            "2",
        ),
        ("import java.util.*;\nclass A { ArrayList<A> a; }", "java.util.LinkedList", "unused"),
        ("class A { java.util.LinkedList<A> a; }", "java.util.LinkedList", "1"),
        (
            "import java.util.*;\nclass A { Object a = f(LinkedList::new); }",
            "java.util.LinkedList",
            "2",
        ),
        ("import java.util.*;\nclass A extends LinkedList<A> {}", "LinkedList", "2"),
        ("class A { String a = \"LinkedList\"; /* LinkedList */ }", "LinkedList", "unused"),
        (
            "import java.util.*;\nclass A { void f() { Arrays.sort(a); } }",
            "java.util.Arrays.sort",
            "2",
        ),
        (
            "import static java.util.Arrays.*;\nclass A { void f() { sort(a); } }",
            "Arrays.sort",
            "2",
        ),
        (
            "import static java.util.Arrays.sort;\nclass A { void f() { sort(a); } }",
            "Arrays.sort",
            "1 2",
        ),
        ("class A { void f() { g(Arrays::sort); } }", "Arrays.sort", "1"),
        ("class A { void f() { Collections.sort(a); } }", "Arrays.sort", "unused"),
        ("class A { void f() { Collections.sort(a); } }", ".sort", "1"),
        ("class A { double a = Math.sqrt(2); }", "java.lang.Math", "1"),
        ("import static java.lang.Math.*;\nclass A { int max = max(1, 2); }", "Math.max", "2"),
    ];
    check(Grammar::Java, &rows);
}

#[test]
fn a_package_may_have_exceptions() {
    let rows = [
        (
            "import java.util.*;\nclass A { Iterator<String> a; Course b; }",
            "java.util except java.util.Iterator",
            "unused",
        ),
        (
            "import java.util.*;\nclass A { Set<A> a;\nHashSet<A> b; }",
            "java.util except java.util.Set",
            "3",
        ),
        ("import java.util.Set;\nimport java.util.Map;", "java.util except Set", "2"),
        (
            "import java.util.Map;\nclass A { Map.Entry<A, A> a; }",
            "java.util except java.util.Map.Entry",
            "unused",
        ),
        ("import java.util.*;", "java.util", "1"),
    ];
    check(Grammar::Java, &rows);
}

#[test]
fn the_students_own_names_break_no_rule() {
    let rows = [
        (
            "import java.util.*;\nclass A { Stack a; }\n--- Stack.java\nclass Stack {}",
            "java.util.Stack",
            "unused",
        ),
        ("import java.util.Stack;\n--- Stack.java\nclass Stack {}", "java.util.Stack", "1"),
        (
            "import p.Stack;\nclass A { Stack a; }\n--- Stack.java\npackage p; class Stack {}",
            "Stack",
            "unused",
        ),
        ("import java.util.*;\nclass A<List> { List a; }", "java.util.List", "unused"),
        ("class A { void sort() {} void f(A a) { sort(); a.sort(); } }", ".sort", "unused"),
        (
            "class A { void sort() {} } class B extends A { void f() { sort(); } }",
            ".sort",
            "unused",
        ),
        ("class A { List<A> a; void sort() { a.sort(null); } }", ".sort", "1"),
        (
            "class A implements Deck { void sort() {} void f(Deck a) { a.sort(); } }",
            ".sort",
            "unknown",
        ),
        ("class A { int f(int[] a) { return a.length; } }", ".length", "unused"),
        ("record A(int size) { int f(A a) { return a.size(); } }", ".size", "unused"),
    ];
    check(Grammar::Java, &rows);
}

#[test]
fn constructs_are_found() {
    let rows = [
        ("class A { void f() { for (int x : a) {}\ndo {} while (a); } }", "loop", "1 2"),
        ("class A { void f() { for (;;) switch (a) { case 1: break; } } }", "break", "unused"),
        ("class A { void f() { for (;;) break; } }", "break", "1"),
        (
            "class A { static final int A = 1;\nstatic int b;\nint f() { return b; } }",
            "global",
            "2 3",
        ),
        ("class A { int f(int n) { return f(n - 1); } }", "recursion", "1"),
        ("class A { int f() { return f(1); } int f(int n) { return n; } }", "recursion", "unused"),
        (
            "class A { int f(long n) { return f(1); } int f(int n) { return n; } }",
            "recursion",
            "unknown",
        ),
        ("class A { A next; int size() { return next.size(); } }", "recursion", "1"),
        ("class A { List<A> a; int size() { return a.size(); } }", "recursion", "unused"),
        ("class A extends B { void add(int n) { add(\"a\"); } }", "recursion", "unknown"),
        ("class A { A() { this(1); } A(int n) {} }", "recursion", "unused"),
        (
            "class A { int countBelow() { return B.g(); } }\nclass B { static int g() { for (;;); } }",
            "loop in count_below",
            "2",
        ),
        ("class Fib { Fib() { for (;;); } void fib() {} }", "loop in fib", "unused"),
        (
            "interface I { void f(); }\nclass A implements I { void f() { for (;;); } }",
            "loop in f",
            "2",
        ),
    ];
    check(Grammar::Java, &rows);
}
