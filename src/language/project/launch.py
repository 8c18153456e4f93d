"""Starts a program as an IDE or `python -m` would, so that its imports are found."""

import json
import runpy
import sys
from pathlib import Path


def main() -> None:
    top = Path(__file__).resolve().parent
    settings = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
    start = Path(settings["start"])
    sys.path[0] = str(top / start.parent)
    # These come last, so that no file in them hides a library.
    sys.path += [str(top / folder) for folder in settings["folders"]]
    if settings["is_in_package"]:
        sys.path.insert(0, str(top))
        module = ".".join(start.with_suffix("").parts)
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    else:
        runpy.run_path(str(top / start), run_name="__main__")


main()
