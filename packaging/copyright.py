"""Prints the licences of leastcase and of what is linked into it for a target: copyright.py TRIPLE"""

import io
import json
import subprocess
import sys
from pathlib import Path

NOTICES = ("licen", "copying", "copyright", "notice", "unlicense")
GLIBC = """This binary is statically linked with the GNU C Library, which is copyright the Free Software
Foundation and others, under the GNU Lesser General Public License, version 2.1 or later. To link it
with another version of that library, build leastcase from its source package.
"""


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def main(target: str) -> None:
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", f"--target={target}")
    # The first line is leastcase itself.
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    metadata = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={target}"))

    print(Path("LICENSE").read_text(encoding="utf-8"))
    if target.endswith("linux-gnu"):
        print(GLIBC)
    print("It holds Rust's standard library (MIT OR Apache-2.0) and these crates:\n")
    crates_by_text: dict[str, list[str]] = {}
    for crate in metadata["packages"]:
        if (crate["name"], "v" + crate["version"]) not in linked:
            continue
        print(f"  {crate['name']} {crate['version']}: {crate['license']}")
        for path in sorted(Path(crate["manifest_path"]).parent.iterdir()):
            if path.is_file() and path.name.lower().startswith(NOTICES):
                text = path.read_text(encoding="utf-8", errors="replace").strip()
                crates_by_text.setdefault(text, []).append(crate["name"])
    for text, crates in crates_by_text.items():
        print(f"\n---- {', '.join(crates)} ----\n\n{text}")


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    main(sys.argv[1])
