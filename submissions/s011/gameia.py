import sys
from collections import Counter


def solve():
    n, k = map(int, sys.stdin.readline().split())
    par = [int(x) for x in sys.stdin.readline().split()]
    if n % 2 == 1 or k < n // 2 - 1:
        return "Alice"

    # Alice wins if some node touches two leaves (node 1 can be a leaf too)
    edges = list(enumerate(par, start=2))
    degree = Counter(v for edge in edges for v in edge)
    touching = Counter()
    for a, b in edges:
        touching[a] += degree[b] == 1
        touching[b] += degree[a] == 1
    return "Alice" if max(touching.values()) >= 2 else "Bob"


if __name__ == "__main__":
    for _ in range(int(sys.stdin.readline())):
        print(solve())
