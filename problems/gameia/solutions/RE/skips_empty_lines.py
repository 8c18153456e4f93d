# Drops empty lines, then still expects a line of parents when n = 1.
import sys


def main():
    lines = (line for line in sys.stdin if line.strip())
    cases = [(next(lines), next(lines)) for _ in range(int(next(lines)))]
    for header, parents in cases:
        n, k = map(int, header.split())
        parent = [0, 0, *map(int, parents.split())]
        matched = set()
        for v in range(n, 1, -1):
            if v not in matched and parent[v] not in matched:
                matched.update((v, parent[v]))
        print("Bob" if len(matched) == n and k >= n // 2 - 1 else "Alice")


main()
