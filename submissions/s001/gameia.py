# Bob has to split the tree into pairs, so n must be even
# and two leaves can't share a parent.
t = int(input())
for _ in range(t):
    n, k = map(int, input().split())
    p = [0, 0] + list(map(int, input().split()))
    inner = set(p)
    leaves = [0] * (n + 1)
    for v in range(2, n + 1):
        if v not in inner:
            leaves[p[v]] += 1
    if n % 2 == 0 and max(leaves) < 2 and k >= n // 2 - 1:
        print("Bob")
    else:
        print("Alice")
