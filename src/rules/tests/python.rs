use super::check;
use crate::syntax::Grammar;

#[test]
fn names_are_followed() {
    let rows = [
        ("x = 1\nprint(sorted(a))", "sorted", "2"),
        ("# sorted(a)\nprint('sorted(a)')", "sorted", "unused"),
        ("print(f'{sorted(a)}')", "sorted", "1"),
        ("f = sorted\ndef g(a): return f(a)", "sorted in g", "2"),
        ("max(a, key=sorted)", "sorted", "1"),
        ("f(sorted=1)", "sorted", "unused"),
        ("import builtins as b\nb.sorted(a)", "sorted", "2"),
        ("from builtins import sorted as s\ns(a)", "sorted", "1 2"),
        ("import math as m\nm.sqrt(2)\nm.floor(2)", "math.sqrt", "2"),
        ("from math import *\nsqrt(2)", "math.sqrt", "2"),
        ("from cmath import *\nsqrt(2)", "math.sqrt", "unused"),
        ("from math import *\ndef sqrt(x): pass\nsqrt(2)", "math.sqrt", "unused"),
        ("from math import *\nsqrt(2)\nfloor(len(a))", "math except math.sqrt", "3"),
        ("import math\nmath.sqrt(2)", "math except math.sqrt", "unused"),
        ("import math\nmath.sqrt(2)\nmath.pi", "math except sqrt", "3"),
        ("import numpy.linalg\nnumpy.sum(a)", "numpy", "1 2"),
        ("import numpy as np\nnp.sum(a)", "sum", "unused"),
        ("import os\nimport math", "import except math", "1"),
        ("def f(a: list[int]) -> list: pass", "list", "unused"),
        ("from functools import cache\n@cache\ndef f(): pass", "functools.cache in f", "2"),
    ];
    check(Grammar::Python, &rows);
}

#[test]
fn the_students_own_names_break_no_rule() {
    let rows = [
        ("def sorted(a): pass\nsorted(a)", "sorted", "unused"),
        ("def f(): return sorted(a)\ndef sorted(a): pass", "sorted", "unused"),
        ("def f(sorted): return sorted\nsorted(a)", "sorted", "2"),
        ("def f(sorted=sorted): pass", "sorted", "1"),
        ("sum = 0\nfor x in a: sum += x\nprint(sum)", "sum", "unused"),
        ("sum = sum(a)\nprint(sum)", "sum", "1"),
        ("for x in a:\n  if x: print(max)\n  max = x", "max", "unused"),
        ("[max for max in a]\nmax(a)", "max", "2"),
        ("def f():\n  global sum\n  sum = 0\ndef g(): return sum", "sum", "unused"),
        ("with a as (min, b): print(min)", "min", "unused"),
        ("match a:\n  case [min, *b]: print(min)", "min", "unused"),
        ("class A:\n  def sorted(self): return sorted(self.a)", "sorted", "2"),
        ("from own import *\nsorted(a)\n--- own.py\ndef sorted(a): pass", "sorted", "unused"),
        ("import heapq\nheapq.f()\n--- heapq.py\ndef f(): pass", "heapq", "unused"),
        ("from p.q import s\ns(a)\n--- p/q.py\ns = sorted", "sorted", "1 2 p/q.py:1"),
        ("import p\n--- p/a.py\nfrom . import b\n--- p/b.py\npass", "import", "unused"),
    ];
    check(Grammar::Python, &rows);
}

#[test]
fn methods_are_told_by_their_objects() {
    let rows = [
        ("def f(a): a.sort()", ".sort", "1"),
        ("list.sort(a)", ".sort", "1"),
        ("a = []\na.sort()", "list.sort", "2"),
        ("def f(a): return max(a, key=a.count)", ".count", "1"),
        ("import os\nos.path.join(a)", ".join", "unused"),
        ("class A:\n  def sort(self): pass\na = A()\na.sort()", ".sort", "unused"),
        ("class A:\n  def sort(self): pass\ndef f(a): a.sort()", ".sort", "unknown"),
        ("class A:\n  def sort(self):\n    self.a = []\n    self.a.sort()", ".sort", "4"),
        ("class A(list):\n  def sort(self): super().sort()", ".sort", "2"),
        ("class A:\n  def f(self, s):\n    self.count = 0\n    s.count(self.count)", ".count", "4"),
        ("P = namedtuple('P', 'count')\ndef f(p): return p.count", ".count", "unknown"),
    ];
    check(Grammar::Python, &rows);
}

#[test]
fn constructs_are_found() {
    let rows = [
        ("for x in a: pass\nwhile a: break", "loop", "1 2"),
        ("for x in a: pass\nwhile a: break", "loop except for", "2"),
        ("[x for x in a]", "loop", "unused"),
        ("sum(x for x in a)", "comprehension", "1"),
        ("if __name__ == '__main__': f()", "if", "unused"),
        ("a = 1\na += 1\na: int\nf(a=1)\n(a := 1)", "assignment", "1 2 5"),
        ("a = 1\na += 1", "AugAssign", "2"),
        ("a[1]\na[::-1]", "slice", "2"),
        ("f(*a)\na * b\na *= b\na ** b", "*", "2 3"),
        ("'%d' % a\na % b", "%", "2"),
        ("a <= b\na < b", "<", "2"),
        ("for x in a: pass\nx not in a", "in", "2"),
        ("a = 1\ndef f():\n  global a", "global", "3"),
        ("def f():\n  def g(): pass", "nested function", "2"),
    ];
    check(Grammar::Python, &rows);
}

#[test]
fn recursion_is_a_circle_of_calls() {
    let rows = [
        ("def f(n):\n  return f(n - 1)", "recursion", "2"),
        ("def f(): g()\ndef g(): f()\nf()", "recursion", "1 2"),
        ("def f(): g(); g()\ndef g(): pass", "recursion", "unused"),
        ("f = lambda n: f(n)", "recursion", "1"),
        ("def f(f): f()", "recursion", "unused"),
        ("def f(): return f", "recursion", "unknown"),
        ("(lambda f: f(f))(g)", "recursion", "unknown"),
        ("class A:\n  def f(self): self.f()", "recursion", "2"),
        ("class A:\n  def f(self): self.next.f()", "recursion", "unknown"),
        ("class A:\n  def pop(self):\n    self.a = []\n    self.a.pop()", "recursion", "unused"),
        ("class A(B):\n  def __init__(self): super().__init__()", "recursion", "unused"),
        ("def f():\n  def g(): g()\n  g()", "recursion in f", "2"),
        ("def f(): pass\ndef g(): g()", "recursion in f", "unused"),
    ];
    check(Grammar::Python, &rows);
}

#[test]
fn a_function_takes_in_what_it_calls() {
    let rows = [
        ("def count_below(): g()\ndef g(): a = 1\ndef h(): a = 1", "assignment in countBelow", "2"),
        ("def f(): max(a, key=g)\ndef g(): a = 1", "assignment in f", "2"),
        ("def f(): A()\nclass A:\n  def __init__(s): a = 1", "assignment in f", "3"),
        ("class A:\n  def f(s): a = 1\nclass B:\n  def f(s): pass", "assignment in A.f", "2"),
        ("class A:\n  def f(s): a = 1\nclass B:\n  def f(s): pass", "assignment in f", "unknown"),
        ("class A:\n  def f(s): a = 1\na = 1", "assignment in A", "2"),
        ("import own\ndef f(): own.g()\n--- own.py\ndef g(): a = 1", "assignment in f", "own.py:1"),
        ("def g(): pass", "loop in f", "no function"),
        ("f = make(2)", "loop in f", "unknown"),
        ("g = wrap(lambda: sum(a))\ndef f(): g()", "sum in f", "unknown"),
        ("def f(:\n  pass", "loop", "unknown"),
    ];
    check(Grammar::Python, &rows);
}
