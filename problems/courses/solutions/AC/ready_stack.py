# Keeps the ready courses on a stack, so its order differs from the reference's.
import sys


def main():
    numbers = map(int, sys.stdin.buffer.read().split())
    n, _ = next(numbers), next(numbers)
    unlocks = [[] for _ in range(n + 1)]
    waits_for = [0] * (n + 1)
    for earlier, later in zip(numbers, numbers):
        unlocks[earlier].append(later)
        waits_for[later] += 1
    ready = [course for course in range(1, n + 1) if waits_for[course] == 0]
    order = []
    while ready:
        order.append(ready.pop())
        for later in unlocks[order[-1]]:
            waits_for[later] -= 1
            if waits_for[later] == 0:
                ready.append(later)
    print(" ".join(map(str, order)))


main()
