# Looks an edge up only in the order in which it was first given, so the other order is a KeyError.
import sys
from itertools import chain


def main():
    read = map(int, chain.from_iterable(map(bytes.split, sys.stdin.buffer))).__next__
    for _ in range(read()):
        n, m = read(), read()
        weight = {}
        total = [0] * (n + 1)
        for _ in range(n - 1):
            a, b, c = read(), read(), read()
            weight[a, b] = c
            total[a] += c
            total[b] += c
        for _ in range(m):
            if read() == 0:
                print("Girls win!" if total[read()] % 2 else "Boys win!")
            else:
                x, y, z = read(), read(), read()
                change = z - weight[x, y]
                weight[x, y] = z
                total[x] += change
                total[y] += change


main()
