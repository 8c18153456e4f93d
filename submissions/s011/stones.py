import sys


def solve():
    n, m = map(int, sys.stdin.readline().split())
    par = [0, 0] + [int(x) for x in sys.stdin.readline().split()]
    stones = [int(x) for x in sys.stdin.readline().split()]

    # recursion crashed on long chains, so peel off the leaves instead
    left = [0] * (n + 1)
    for p in par:
        left[p] += 1
    queue = [v for v in range(1, n + 1) if left[v] == 0]
    best = [0] * (n + 1)
    for v in queue:
        if v == 1:
            break
        p = par[v]
        new, old = best[v] + 1, best[p]
        if new % 2 == 1:
            if old % 2 == 0 or new > old:
                best[p] = new
        elif old == 0 or (old % 2 == 0 and new < old):
            best[p] = new
        left[p] -= 1
        if left[p] == 0:
            queue.append(p)
    return max(best[v] for v in stones) % 2 == 1


if __name__ == "__main__":
    for _ in range(int(sys.stdin.readline())):
        print("MengMengDa!" if solve() else "So sad...")
