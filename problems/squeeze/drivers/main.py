"""Calls the student's function on each word, and prints the results."""

from solution import squeeze


def main() -> None:
    calls: int = int(input())
    for _ in range(calls):
        print(squeeze(input()))


main()
