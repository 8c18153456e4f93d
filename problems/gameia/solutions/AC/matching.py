# Builds a largest matching greedily, children first, and checks that it covers every node.
import sys


def main():
    read = map(int, sys.stdin.buffer.read().split()).__next__
    for _ in range(read()):
        n, k = read(), read()
        parent = [0, 0] + [read() for _ in range(n - 1)]
        matched = set()
        for v in range(n, 1, -1):
            if v not in matched and parent[v] not in matched:
                matched.update((v, parent[v]))
        print("Bob" if len(matched) == n and k >= n // 2 - 1 else "Alice")


main()
