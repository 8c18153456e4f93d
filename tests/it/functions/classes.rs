//! Sequences of calls on objects.

use super::*;

const STACK: &str = "
[[classes]]
name = 'Stack'
[[classes.methods]]
name = 'push'
params = { x = { min = 0, max = 99 } }
[[classes.methods]]
name = 'pop'
returns = 'int'
only_if = 'size() > 0'
[[classes.methods]]
name = 'size'
returns = 'int'
";
const STACK_PY: &str = "class Stack:
    def __init__(self):
        self.items = []
    def push(self, x):
        self.items.append(x)
    def pop(self):
        return self.items.pop()
    def size(self):
        return len(self.items)
";
/// It copies one item too few when it grows.
const LOSES_C: &str = "#include <stdlib.h>
typedef struct { int *items, count, room; } Stack;
Stack *stack_new(void) { Stack *s = calloc(1, sizeof *s); s->items = calloc(s->room = 8, sizeof(int)); return s; }
void stack_push(Stack *s, int x) {
    if (s->count == s->room) { int *more = calloc(s->room *= 2, sizeof(int)); for (int i = 1; i < s->count; i++) more[i] = s->items[i]; s->items = more; }
    s->items[s->count++] = x;
}
int stack_pop(Stack *s) { return s->items[--s->count]; }
int stack_size(Stack *s) { return s->count; }
";

#[test]
fn a_sequence_is_shrunk_to_its_fewest_calls() {
    need!("gcc", "python3");
    let course = task(STACK, STACK_PY);
    let queue = explain(&course, "py", &STACK_PY.replace("items.pop()", "items.pop(0)"));
    assert_result(&queue, "WA", "`s.pop()` returned `0`, expected `1`");
    assert_eq!(calls(&queue), "s = Stack()\ns.push(0)\ns.push(1)\ns.pop()");

    let drops = explain(
        &course,
        "py",
        &STACK_PY.replace(
            "self.items.append(x)",
            "self.items = self.items[len(self.items) == 8:] + [x]",
        ),
    );
    assert_eq!(calls(&drops), format!("s = Stack()\n{}s.size()", "s.push(0)\n".repeat(9)));
    let loses = explain(&course, "c", LOSES_C);
    assert_eq!(
        ["stack_push(s, ", "stack_pop(s)"].map(|call| calls(&loses).matches(call).count()),
        [9, 9],
        "{}",
        calls(&loses)
    );
}

#[test]
fn a_ring_that_grows_wrongly_once_it_has_wrapped_is_caught() {
    need!("python3");
    let course = Course::empty();
    course.copy_in("problems/waitlist", "problems/task");
    let result = explain(&course, "py", &course.read("problems/task/solutions/WA/ring.py"));
    assert_eq!(calls(&result).matches("w.join(").count(), 6, "{}", calls(&result));
}

#[test]
fn objects_that_share_state_are_named() {
    need!("python3");
    let shared =
        STACK_PY.replace("    def __init__(self):\n        self.items = []", "    items = []");
    let result = explain(&task(STACK, STACK_PY), "py", &shared);
    assert_eq!(calls(&result).lines().count(), 4, "{}", calls(&result));
    assert_has(&result["hints"], "objects share something");
}

#[test]
fn generic_classes_work() {
    need!("g++", "rustc", "python3", "node");
    let course = task(STACK, STACK_PY);
    let cpp = "#include <vector>\nnamespace own {\ntemplate <typename T> class Stack {\n  std::vector<T> items;\npublic:\n  void push(const T &x) { items.push_back(x); }\n  T pop();\n  std::size_t size() const { return items.size(); }\n};\n\
               template <typename T> T Stack<T>::pop() { T top = items.back(); items.pop_back(); return top; }\n}\n";
    let rust = "pub struct Stack<T> { items: Vec<T> }\nimpl<T> Stack<T> {\n  pub fn new() -> Self { Stack { items: Vec::new() } }\n  pub fn push(&mut self, x: T) { self.items.push(x) }\n\
                pub fn pop(&mut self) -> Option<T> { self.items.pop() }\n  pub fn len(&self) -> usize { self.items.len() }\n}\n";
    let javascript = "class Stack {\n  #items = [];\n  push(x) { this.#items.push(x); return this; }\n  pop() { return this.#items.pop(); }\n  get size() { return this.#items.length; }\n}\n";
    for (extension, source, (from, to), constructor) in [
        ("cpp", cpp, ("items.back()", "items.front()"), "own::Stack<int> s"),
        (
            "rs",
            rust,
            ("self.items.pop()", "Some(self.items.remove(0))"),
            "let mut s = Stack::<i32>::new()",
        ),
        ("js", javascript, ("items.pop()", "items.shift()"), "const s = new Stack()"),
    ] {
        assert_result(&judge(&course, extension, source), "AC", "");
        assert_eq!(
            calls(&explain(&course, extension, &source.replace(from, to))),
            format!("{constructor}\ns.push(0)\ns.push(1)\ns.pop()")
        );
    }
}

#[test]
fn each_language_s_reference_checks_the_conditions() {
    need!("gcc", "rustc", "python3", "java", "javac", "node");
    // Each would fail, or answer otherwise, if `pop` were called on an empty stack.
    let java = "class Stack { java.util.ArrayDeque<Integer> all = new java.util.ArrayDeque<>(); void push(int x) { all.push(x); } int pop() { return all.pop(); } int size() { return all.size(); } }";
    let rust = "#[derive(Default)] struct Stack(Vec<i32>);\nimpl Stack { fn push(&mut self, x: i32) { self.0.push(x) } fn pop(&mut self) -> i32 { self.0.pop().unwrap() } fn size(&self) -> usize { self.0.len() } }";
    let javascript = "class Stack { all = []; push(x) { this.all.push(x); } pop() { return this.all.pop(); } size() { return this.all.length; } }";
    for (extension, reference) in [
        ("c", &*LOSES_C.replace("i = 1", "i = 0")),
        ("java", java),
        ("rs", rust),
        ("js", javascript),
    ] {
        let course = task(STACK, "");
        course.edit(
            "problems/task/problem.toml",
            "reference.py",
            &format!("reference.{extension}"),
        );
        course.write(&format!("problems/task/reference.{extension}"), reference);
        assert_result(&judge(&course, "py", STACK_PY), "AC", "");
        assert_result(
            &judge(&course, "py", &STACK_PY.replace("items.pop()", "items.pop(0)")),
            "WA",
            "`s.pop()`",
        );
    }
}

#[test]
fn a_constructor_s_arguments_bound_the_calls_and_may_be_refused() {
    need!("python3");
    let declaration = "[[classes]]\nname = 'Tank'\nparams.room = { min = -1, max = 9 }\n\
                       [[classes.methods]]\nname = 'fill'\nparams.n = { min = 0, max = 'room' }\nonly_if = 'level() + n <= room'\n\
                       [[classes.methods]]\nname = 'level'\nreturns = 'int'\n";
    let right = "class Tank:\n    def __init__(self, room):\n        if room < 0:\n            raise ValueError\n        self.room, self.held = room, 0\n\
                 \x20   def fill(self, n):\n        self.held += n\n        assert self.held <= self.room\n    @property\n    def level(self):\n        return self.held\n";
    let course = task(declaration, right);
    assert_result(&judge(&course, "py", right), "AC", "");
    assert_result(
        &explain(&course, "py", &right.replace("room < 0", "False")),
        "WA",
        "`t = Tank(-1)` raised no error, expected ValueError",
    );
    assert_eq!(
        calls(&explain(&course, "py", &right.replace("+= n", "= n"))),
        "t = Tank(1)\nt.fill(1)\nt.fill(0)\nt.level"
    );
}

#[test]
fn a_slow_method_is_named() {
    need!("gcc", "python3");
    let course = task(&STACK.replace("'Stack'", "'Stack'\nmax_calls = 100000"), STACK_PY);
    course.edit("problems/task/problem.toml", "'1s'", "'100ms'");
    let right = LOSES_C.replace("i = 1", "i = 0");
    let slow = right.replace(
        "return s->items[--",
        "for (volatile int i = 0; i < 4 * s->count; i++); return s->items[--",
    );
    assert_result(&judge(&course, "c", &right), "AC", "");
    let result = explain(&course, "c", &slow);
    assert_result(&result, "TLE", "");
    assert_has(&result["hints"], "most of the time goes into `stack_pop`");
    assert_eq!(result["location"]["line"], 8);
}
