use super::check;
use crate::syntax::Grammar;

#[test]
fn names_are_followed_in_c() {
    let rows = [
        ("void f() { qsort(a); }", "qsort", "1"),
        ("void f() { puts(\"qsort\"); /* qsort */ }", "qsort", "unused"),
        ("void qsort(void *a);\nvoid f() { qsort(a); }", "qsort", "2"),
        ("void f() { qsort(a); }\n--- own.c\nvoid qsort(int *a) {}", "qsort", "unused"),
        ("void f(int (*qsort)(int)) { qsort(1); }", "qsort", "unused"),
        ("int g(int abs);\nint f() { int abs = 1; return abs; }", "abs", "unused"),
        ("void f() { { int abs; }\nabs(1); }", "abs", "2"),
        ("struct a { int free; };\nint f(struct a *p) { return p->free; }", "free", "unused"),
        ("abs(n) { return n; }\nmain() { abs(1); }", "abs", "unknown"),
        ("#include <string.h>\nint f() { return strlen(a); }", "string.h", "1 2"),
        (
            "#include <string.h>\nint f() { strlen(a);\nstrcpy(a, b); }",
            "string.h except strlen",
            "3",
        ),
        ("#include <regex.h>\nint f() {}", "regex.h in f", "unknown"),
        ("#include \"string.h\"\n--- string.h\nint a;", "string.h", "unused"),
    ];
    check(Grammar::C, &rows);
}

#[test]
fn macros_count_where_they_are_used() {
    let rows = [
        ("#define S qsort\nvoid f() { S(a); }", "qsort", "2"),
        ("#define S qsort\nvoid f() {}", "qsort", "unused"),
        ("#define S(a) \\\n  qsort(a, 1)\n#define T S(b)\nvoid f() { T; }", "qsort in f", "4"),
        ("#define R(i) for (i = 0; i < 9; i++)\nvoid f() { R(i) { g(); } }", "for", "2"),
        (
            "#define R(i, n) for (i = 0; i < n; i++)\nvoid f() { R(i, n) {\nabs(i); } }",
            "abs in f",
            "3",
        ),
        ("#define G() do { g(); } while (0)\nvoid f() { G(); }", "loop", "unused"),
        ("#define abs(x) (x)\nint f() { return abs(1); }", "abs", "unused"),
        ("#define UP abs++\nvoid f() { int abs; UP; }", "abs", "unknown"),
        ("#if 0\nvoid f() { qsort(a); }\n#endif", "qsort", "unused"),
        ("#ifdef DEBUG\nvoid f() { qsort(a); }\n#endif", "qsort", "unknown"),
        ("#ifndef _A_H\n#define _A_H\nvoid f() { qsort(a); }\n#endif", "qsort", "3"),
        ("#ifdef A\n#else\nvoid f() { qsort(a); }\n#endif", "qsort", "3"),
    ];
    check(Grammar::C, &rows);
}

#[test]
fn constructs_are_found_in_c() {
    let rows = [
        ("int a;\nlong double b;", "double", "2"),
        ("void f() { a: goto a; }", "goto", "1"),
        ("const int a = 1; int g(void);\nint b;\nint f() { return b; }", "global", "2 3"),
        ("int b;\nint f(int b) { return b; }", "global in f", "unused"),
        ("int f(int *p) { return *p; }", "*", "unused"),
        (
            "int g(int);\nint f(int n) { return g(n); }\nint g(int n) { return f(n); }",
            "recursion",
            "2 3",
        ),
        (
            "static void g() {} void f() { g(); }\n--- b.c\nstatic void g() { f(); }",
            "recursion",
            "unused",
        ),
    ];
    check(Grammar::C, &rows);
}

#[test]
fn names_are_followed_in_cpp() {
    let rows = [
        ("void f() { std::sort(a, b); }", "std::sort", "1"),
        ("using namespace std;\nvoid f() { sort(a, b); }", "std::sort", "2"),
        ("using std::sort;\nvoid f() { sort<A>(a, b); }", "std::sort", "1 2"),
        ("namespace s = std;\nvoid f() { s::sort(a, b); }", "std::sort", "2"),
        ("namespace r = std::ranges;\nvoid f() { r::sort(a); }", "std::ranges::sort", "2"),
        ("void f() { ::std::ranges::sort(a); }", "sort", "1"),
        ("using V = std::vector<int>;\nvoid f() { V a; }", "std::vector in f", "2"),
        ("#define vi vector<int>\nvoid f() { vi a; }", "std::vector", "2"),
        ("#define pb push_back\nvoid f() { a.pb(1); }", ".push_back", "2"),
        ("void f(std::list<int> &a) { a.sort(); }", ".sort", "1"),
        ("void f() { std::sort(a, b); }", ".sort", "unused"),
        ("#include <cstring>", "string.h", "1"),
        ("#include <algorithm>", "algorithm", "1"),
        ("#include <queue>\nstd::priority_queue<int> a;", "queue", "unused"),
        ("#include <bits/stdc++.h>\nvoid f() { std::sort(a, b); }", "<algorithm>", "2"),
        ("#include <bits/stdc++.h>", "<algorithm>", "unknown"),
    ];
    check(Grammar::Cpp, &rows);
}

#[test]
fn the_students_own_names_break_no_rule_in_cpp() {
    let rows = [
        ("using namespace std;\nvoid sort(A a) {}\nvoid f() { sort(a); }", "std::sort", "unused"),
        ("void sort(A a) {\nsort(a.begin(), a.end()); }", "std::sort", "2"),
        (
            "void sort(A a, int n = 0);\nvoid f() { sort(a); }\nvoid sort(A a, int n) {}",
            "sort",
            "unused",
        ),
        (
            "namespace n { void sort() {} }\nusing namespace n;\nvoid f() { sort(); n::sort(); }",
            "sort",
            "unused",
        ),
        ("void f(int n) { vector<int> count(n); count[0] = 1; }", "std::count", "unused"),
        ("void f() { for (auto [min, max] : a) g(max); }", "max", "unused"),
        ("struct A { int count; void sort(); };\nvoid A::sort() { count++; }", "count", "unused"),
        (
            "struct A { void sort(); };\nvoid A::sort() {}\nvoid f(A *a) { a->sort(); }",
            ".sort",
            "unused",
        ),
        ("#define all(a) a.begin(), a.end()\nvoid sort(A a) { sort(all(a)); }", "std::sort", "2"),
        (
            "#define all(a) a.begin(), a.end()\nvoid sort(A a, A b) {} void f() { sort(all(a)); }",
            "sort",
            "unused",
        ),
        ("void Course::f() { count++; }", "std::count", "unknown"),
    ];
    check(Grammar::Cpp, &rows);
}

#[test]
fn constructs_are_found_in_cpp() {
    let rows = [
        ("void f(int n) { cout << n << 1;\nn = n << 1; }", "<<", "2"),
        ("void f() { for (int x : a) {} }", "for", "1"),
        ("void f() { function<int(int)> g = [&](int n) { return g(n); }; }", "recursion", "1"),
        (
            "struct A { A *next; int f(); };\nint A::f() { return next->f(); }",
            "recursion in A::f",
            "2",
        ),
        ("struct A { vector<int> a; int size() { return a.size(); } };", "recursion", "unused"),
        ("void swap(A &a, A &b) { swap(a.x, b.x); }", "recursion", "unknown"),
        ("template <class T> T f(T n) { return f<T>(n); }", "recursion", "1"),
    ];
    check(Grammar::Cpp, &rows);
}
