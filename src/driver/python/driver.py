"""Makes the calls of one case in a Python program. `driver/protocol.rs` gives the format.

It imports only what Python has loaded when it starts, since it runs once for each case.
"""

# Its job is to run a program's code, and to outlive whatever that raises.
# ruff: noqa: S102, S110, BLE001

import _ast
import _thread
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, NoReturn

MAX_DEPTH = 500
MARK = "\x1e\x1f"
DEFINITIONS = (_ast.Import, _ast.ImportFrom, _ast.FunctionDef, _ast.ClassDef)
MISSING = object()


class EndlessError(Exception):
    """A value has a cycle, or nests too deeply."""


def plain(name: str) -> str:
    return name.replace("_", "").lower()


def text_word(text: str, tag: str = "s") -> str:
    return tag + text.encode("utf-8", "backslashreplace").hex()


class NodeType:
    """The class of a linked list's or a tree's nodes, and the names of its fields."""

    def __init__(self, names: "list[str]", namespace: "dict[str, Any]") -> None:
        self.name, self.fields, self.namespace = names[0], names[1:], namespace

        def initialize(node: object, *values: object) -> None:
            for index, field in enumerate(names[1:]):
                setattr(node, field, values[index] if index < len(values) else None)

        # A program may take the class for granted.
        namespace[self.name] = type(self.name, (), {"__init__": initialize})

    def make(self, *values: object) -> "Any":
        own = self.namespace[self.name]
        try:
            node = own(values[0])
        except TypeError:
            node = own.__new__(own)
        for index, field in enumerate(self.fields):
            setattr(node, field, values[index])
        return node

    def has(self, value: object) -> bool:
        return all(hasattr(value, field) for field in self.fields)


class Codec:
    """Turns words into values, and values into words."""

    linked: NodeType
    tree: NodeType

    def __init__(self, words: "Iterator[str]") -> None:
        self.next = words.__next__

    def read(self) -> "Any":
        word = self.next()
        tag, rest = word[0], word[1:]
        if tag in "in":
            return int(rest)
        if tag in "[({":
            items = [self.read() for _ in range(int(rest))]
            return items if tag == "[" else tuple(items) if tag == "(" else set(items)
        if tag == "s":
            return bytes.fromhex(rest).decode()
        if tag in ":o":
            return {self.read(): self.read() for _ in range(int(rest))}
        if tag == "^":
            return self.tree.make(self.read(), self.read(), self.read())
        if tag == ">":
            return self.read_linked()
        if tag == "f":
            return float(rest)
        return chr(int(rest)) if tag == "c" else rest == "1" if tag == "b" else None

    def read_linked(self) -> object:
        values = [self.read()]
        while self.next() == ">":
            values.append(self.read())
        head = None
        for value in reversed(values):
            head = self.linked.make(value, head)
        return head

    def write(self, value: "Any", out: "list[str]", depth: int = 0) -> None:
        """Asks only the built-in types, so that an object cannot claim to be something else."""
        kind = type(value)
        if kind is int:
            out.append(f"i{value}")
        elif kind is bool:
            out.append("b1" if value else "b0")
        elif value is None:
            out.append("z")
        elif depth > MAX_DEPTH:
            raise EndlessError
        elif issubclass(kind, str):
            out.append(text_word(str.__str__(value)))
        elif issubclass(kind, float):
            out.append("f" + float.__repr__(value))
        elif issubclass(kind, int):
            out.append("i" + int.__repr__(value))
        else:
            for part in self.open(value, out):
                self.write(part, out, depth + 1)

    def open(self, value: "Any", out: "list[str]") -> "Iterator[object]":
        """Writes the words around a collection's parts, and yields those."""
        for kind, tag in (list, "["), (tuple, "("), (set, "{"), (frozenset, "{"):
            if issubclass(type(value), kind):
                items = list(kind.__iter__(value))
                out.append(f"{tag}{len(items)}")
                yield from items
                return
        if issubclass(type(value), dict):
            out.append(f":{dict.__len__(value)}")
            for entry in dict.items(value):
                yield from entry
        elif type(value).__module__ == "numpy":
            yield value.tolist()
        elif self.tree.has(value):
            out.append("^")
            yield from (getattr(value, field) for field in self.tree.fields)
        elif self.linked.has(value):
            seen = set()
            while self.linked.has(value):
                if id(value) in seen:
                    raise EndlessError
                seen.add(id(value))
                out.append(">")
                yield getattr(value, self.linked.fields[0])
                value = getattr(value, self.linked.fields[1])
            yield value
        else:
            out.append(text_word(f"an object of type {type(value).__name__}", "?"))


class Loader:
    """Runs a file one statement at a time, so that its own tests and prompts stop nothing."""

    def __init__(self, namespace: "dict[str, Any]") -> None:
        self.namespace = namespace
        self.done = _thread.allocate_lock()
        self.is_loading = True
        # It stands in for standard input too.
        self.buffer = self
        self.read = self.readline = self.readlines = self.wait

    def __iter__(self) -> "NoReturn":
        self.wait()

    def wait(self, *_: object) -> "NoReturn":
        """Never returns, since a loop that asks again would catch any error."""
        if self.is_loading:
            self.done.release()
            for_ever = _thread.allocate_lock()
            while True:
                for_ever.acquire()
        raise EOFError("EOF when reading a line")

    def try_out(self, code: "Any") -> None:
        try:
            exec(code, self.namespace)
        except BaseException:
            pass
        self.done.release()

    def load(self, path: str, tested: "list[str]") -> None:
        with open(path, "rb") as file:
            tree: Any = compile(file.read(), path, "exec", _ast.PyCF_ONLY_AST)
        futures = [own for own in tree.body if getattr(own, "module", "") == "__future__"]
        defined: dict[str, object] = {}
        stdin, ask = sys.stdin, builtins.input
        sys.stdin, builtins.input = self, self.wait
        for statement in tree.body:
            if is_test(statement, tested):
                continue
            code = compile(_ast.Module([*futures, statement], []), path, "exec")
            if isinstance(statement, DEFINITIONS):
                exec(code, self.namespace)
                if isinstance(statement, (_ast.FunctionDef, _ast.ClassDef)):
                    defined[statement.name] = self.namespace[statement.name]
            else:
                self.done.acquire()
                _thread.start_new_thread(self.try_out, (code,))
                with self.done:
                    pass
        sys.stdin, builtins.input, self.is_loading = stdin, ask, False
        # As after `total = total([1, 2])`.
        for name, definition in defined.items():
            if not callable(self.namespace.get(name)):
                self.namespace[name] = definition


def is_test(statement: object, tested: "list[str]") -> bool:
    if isinstance(statement, _ast.Expr) and isinstance(statement.value, _ast.Call):
        return plain(getattr(statement.value.func, "id", "")) in ("print", "main", *tested)
    return isinstance(statement, _ast.Assert)


def find(owner: object, names: "list[str]") -> "str | None":
    """The attribute that has the first of these plain names. One with one `_` in front is private."""
    known = [own for own in dir(owner) if own[0] != "_" or own.startswith("__")]
    known.sort(key=lambda own: own.startswith("_"))
    return next((own for name in names for own in known if plain(own) == name), None)


def error_line(error: BaseException) -> str:
    frames, trace = [], error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename != __file__:
            frames.append(f"{trace.tb_frame.f_code.co_filename}:{trace.tb_lineno}")
        trace = trace.tb_next
    # Only the call itself can have failed before any of the program's lines ran.
    if not frames and isinstance(error, TypeError):
        return "x"
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    return " ".join(["e", *map(text_word, (names, str(error)[:500], "\n".join(frames[:-21:-1])))])


class Driver:
    def __init__(self, codec: Codec) -> None:
        _, self.has_marks, self.start, self.class_name, self.members, linked, tree, _ = codec.read()
        self.codec = codec
        self.module = type(sys)(os.path.basename(self.start).rpartition(".")[0])
        codec.linked, codec.tree = NodeType(linked, vars(self.module)), NodeType(tree, vars(self.module))
        self.objects: dict[int, object] = {}
        self.found: dict[int, Any] = {}

    def load(self) -> None:
        path = os.path.join(os.path.dirname(__file__), self.start)
        self.module.__file__, sys.argv, sys.path[0] = path, [path], os.path.dirname(path)
        sys.modules.setdefault(self.module.__name__, self.module)
        # For the calls that lead to the program's own.
        sys.setrecursionlimit(sys.getrecursionlimit() + 5)
        Loader(vars(self.module)).load(path, self.members[0][0])

    def find_function(self, names: "list[str]") -> "Callable[..., object] | None":
        """It may also be a method of one of the program's classes."""
        owners = [own for own in vars(self.module).values() if isinstance(own, type)]
        for owner in [self.module, *(own for own in owners if own.__module__ == self.module.__name__)]:
            name = find(owner, names)
            if name and callable(function := getattr(owner, name)):
                is_method = isinstance(owner, type) and type(vars(owner).get(name)) is type(plain)
                if isinstance(owner, type) and is_method:
                    function = getattr(owner(), name)
                found: Callable[..., object] = function
                return found
        return None

    def invoke(self, member: int, slot: int, arguments: "list[object]") -> object:
        names = self.members[member][0]
        if member not in self.found:
            self.found[member] = find(self.objects[slot], names) if member else self.find_function(names)
        found = self.found[member]
        if found is None:
            return MISSING
        if not member:
            return found(*arguments)
        target = self.objects[slot]
        value = getattr(target, found)
        is_method = type(getattr(type(target), found, None)) is type(plain)
        return value(*arguments) if is_method or arguments or callable(value) else value

    def call(self, member: int, slot: int, arguments: "list[object]") -> str:
        if member and slot not in self.objects:
            return "-"
        if not member:
            self.objects.pop(slot, None)
        try:
            result = self.invoke(member, slot, arguments)
            if result is MISSING:
                return "m"
            if self.class_name and not member:
                self.objects[slot] = result
            _, returns, watched = self.members[member]
            out = ["r"]
            self.codec.write(result if returns else None, out)
            for index, argument in enumerate(arguments):
                if watched[index]:
                    self.codec.write(argument, out)
                else:
                    out.append("-")
            return " ".join(out)
        except EndlessError:
            return "o"
        except MemoryError:
            raise
        except BaseException as error:
            return error_line(error)


def main() -> None:
    with open(".leastcase-calls") as file:
        words = iter(file.read().split())
    results = os.open(".leastcase-results", os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0))
    driver, stdout = Driver(Codec(words)), sys.stdout

    def report(line: str) -> None:
        if driver.has_marks and not stdout.closed:
            stdout.write(MARK)
            stdout.flush()
        os.write(results, (line + "\n").encode())

    try:
        driver.load()
    except Exception as error:
        report(error_line(error))
        os._exit(0)
    report("l")
    may_call, total, line = True, 0, ""
    for word in words:
        if word == "call":
            member, slot, arguments = int(next(words)), int(next(words)), driver.codec.read()
            line = driver.call(member, slot, arguments) if may_call else "-"
            report(line)
        elif word == "weigh":
            weight = int(next(words))
            may_call = may_call and line.startswith(("r i", "r b"))
            total += weight * int(line.split()[1][1:]) if may_call else 0
        elif word == "test":
            least, most, is_inside = int(next(words)), int(next(words)), next(words) == "1"
            may_call, total = may_call and (least <= total <= most) == is_inside, 0
        else:
            may_call = True
    # The program may have left threads, or handlers that run at exit.
    os._exit(0)


main()
