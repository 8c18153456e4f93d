# Lets the standard library find the runs.
from itertools import groupby


def squeeze(word: str) -> str:
    runs = [(letter, len(list(run))) for letter, run in groupby(word)]
    return "".join(letter if length == 1 else f"{letter}{length}" for letter, length in runs)
