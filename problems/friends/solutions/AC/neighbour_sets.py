# Keeps, for each node, the set of neighbours joined to it by an edge of weight 1.
import sys
from itertools import chain


def set_weight(ones, a, b, weight):
    if weight:
        ones[a].add(b)
        ones[b].add(a)
    else:
        ones[a].discard(b)
        ones[b].discard(a)


def main():
    read = map(int, chain.from_iterable(map(bytes.split, sys.stdin.buffer))).__next__
    output = []
    for _ in range(read()):
        n, m = read(), read()
        ones = [set() for _ in range(n + 1)]
        for _ in range(n - 1):
            set_weight(ones, read(), read(), read())
        for _ in range(m):
            if read() == 0:
                output.append("Girls win!\n" if len(ones[read()]) % 2 else "Boys win!\n")
            else:
                set_weight(ones, read(), read(), read())
    sys.stdout.write("".join(output))


main()
