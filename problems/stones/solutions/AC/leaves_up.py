# Climbs from each leaf, going on to a parent only after its last child: no recursion.
import sys
from itertools import chain, islice


def main():
    numbers = map(int, chain.from_iterable(map(bytes.split, sys.stdin.buffer)))
    for _ in range(next(numbers)):
        n, m = next(numbers), next(numbers)
        parent = [0, 0, *islice(numbers, n - 1)]
        waiting = [0] * (n + 1)
        for p in parent:
            waiting[p] += 1
        win = [0] * (n + 1)
        loss = [0] * (n + 1)
        for v in [v for v in range(2, n + 1) if not waiting[v]]:
            while v != 1 and not waiting[v]:
                step = (win[v] or loss[v]) + 1
                v = parent[v]
                if step % 2:
                    if step > win[v]:
                        win[v] = step
                elif not loss[v] or step < loss[v]:
                    loss[v] = step
                waiting[v] -= 1
        longest = max(win[v] or loss[v] for v in islice(numbers, m))
        print("MengMengDa!" if longest % 2 else "So sad...")


main()
