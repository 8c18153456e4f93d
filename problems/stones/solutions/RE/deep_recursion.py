# Recurses as deep as the tree without raising Python's recursion limit.
import sys
from itertools import chain, islice


def search(v, children, step):
    win = loss = 0
    for child in children[v]:
        s = search(child, children, step) + 1
        if s % 2:
            win = max(win, s)
        else:
            loss = min(loss, s) if loss else s
    step[v] = win or loss
    return step[v]


def main():
    numbers = map(int, chain.from_iterable(map(bytes.split, sys.stdin.buffer)))
    for _ in range(next(numbers)):
        n, m = next(numbers), next(numbers)
        children = [[] for _ in range(n + 1)]
        for v in range(2, n + 1):
            children[next(numbers)].append(v)
        step = [0] * (n + 1)
        search(1, children, step)
        longest = max(step[v] for v in islice(numbers, m))
        print("MengMengDa!" if longest % 2 else "So sad...")


main()
