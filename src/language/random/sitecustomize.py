"""Fixes what `random` and `numpy.random` return, as LEASTCASE_RANDOM says.

Python imports this as it starts. Each module is changed only once the program imports it.
"""

from __future__ import annotations

import os
import sys

# Importing `typing` would slow every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

KIND, _, SETTING = os.environ.get("LEASTCASE_RANDOM", "").partition(":")
VALUES = [float(word) for word in SETTING.split(",")] if KIND == "values" else []
SEED = int(SETTING) if KIND == "seed" else 0

noted: set[str] = set()
# The names of those in FIXES that are being imported.
loading: list[str] = []


def note(what: str) -> None:
    if what not in noted and not loading:
        noted.add(what)
        os.write(2, f"\nleastcase-random: {what}\n".encode())


def noting(what: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **named: Any) -> Any:
        note(what)
        return function(*arguments, **named)

    return call


def ignore(*_arguments: object, **_named: object) -> None:
    pass


def from_values(base: Any, stream: Any) -> Any:
    """A subclass of `base` whose draws are VALUES. `stream` serves those that no value settles."""
    from itertools import cycle

    values = cycle(VALUES)

    def position(count: int) -> int:
        return min(int(next(values) * count), count - 1)

    class Random(base):  # type: ignore[misc]
        def random(self) -> float:
            return next(values)

        def getrandbits(self, k: int) -> int:
            return position(1 << k)

        def _randbelow(self, n: int) -> int:
            return position(n)

        # The usual one draws again until it has something new, which may be never.
        def sample(self, population: Any, k: int, **named: Any) -> list[Any]:
            stream.sample(population, k, **named)  # It raises the usual errors.
            if named.get("counts"):
                population = [x for x, count in zip(population, named["counts"]) for _ in range(count)]
            items = population if isinstance(population, range) else list(population)
            # As if the last item took each chosen one's place. A range may be too long to copy.
            moved: dict[int, int] = {}
            chosen = []
            for left in range(len(items), len(items) - k, -1):
                index = position(left)
                chosen.append(items[moved.get(index, index)])
                moved[index] = moved.get(left - 1, left - 1)
            return chosen

    for name in dir(base):
        if name.endswith("variate") or name in ("gauss", "randbytes"):
            setattr(Random, name, staticmethod(noting(f"random.{name}", getattr(stream, name))))
    return Random


def fix_random(module: Any) -> None:
    # It may be the program's own `random.py`.
    if not hasattr(module, "SystemRandom"):
        return
    original, stream = module._inst, module.Random(SEED)

    # All instances draw from one stream.
    class Random(module.Random):  # type: ignore[misc]
        seed = ignore
        random = stream.random
        getrandbits = stream.getrandbits
        getstate = stream.getstate
        setstate = stream.setstate

    module.Random = from_values(Random, stream) if VALUES else Random
    shared = module.Random()
    for name in module.__all__:
        if getattr(getattr(module, name), "__self__", None) is original:
            setattr(module, name, getattr(shared, name))


def fix_tempfile(module: Any) -> None:
    """Its names must differ, and must use up none of the program's numbers."""
    if hasattr(module, "_Random"):
        module._Random = type(sys.modules["random"]._inst)


def fix_numpy(module: Any) -> None:
    module.seed(SEED % 2**32)
    module.seed = ignore
    if hasattr(module, "default_rng"):
        generator = module.Generator(module.PCG64(SEED))
        module.default_rng = lambda seed=None: generator
    for name in module.__all__ if VALUES else []:
        function = getattr(module, name)
        if name != "seed" and callable(function) and not isinstance(function, type):
            setattr(module, name, noting("numpy.random", function))


# The last two draw from the system as they are imported, which is not the program's doing.
FIXES: dict[str, Callable[[Any], None]] = {
    "random": fix_random,
    "tempfile": fix_tempfile,
    "numpy.random": fix_numpy,
    "multiprocessing.process": ignore,
}


class Finder:
    """Finds a module as the other finders would, and has it fixed as soon as it has run."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in FIXES:
            return None
        others = (it for it in sys.meta_path if it is not self and hasattr(it, "find_spec"))
        spec = next(filter(None, (it.find_spec(name, path, target) for it in others)), None)
        if spec is None or spec.loader is None:
            return spec
        run = spec.loader.exec_module

        def run_and_fix(module: ModuleType) -> None:
            loading.append(name)
            try:
                run(module)
                FIXES.get(module.__name__, ignore)(module)
            finally:
                loading.pop()

        spec.loader.exec_module = run_and_fix  # type: ignore[method-assign]
        return spec


def install() -> None:
    # `secrets`, `SystemRandom`, `uuid4` and NumPy's unseeded generators all draw from this.
    os.urandom = noting("secrets, SystemRandom or os.urandom", os.urandom)
    sys.meta_path.insert(0, Finder())
    # An installed package's start-up hook may have imported them already.
    if "random" in sys.modules:
        sys.modules["random"]._urandom = os.urandom  # type: ignore[attr-defined]
    for name, fix in FIXES.items():
        if name in sys.modules:
            fix(sys.modules[name])


if KIND:
    install()
