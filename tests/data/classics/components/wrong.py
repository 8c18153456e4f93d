# Joins a node, not its root.
n, m = map(int, input().split())
up = list(range(n + 1))


def find(x):
    while up[x] != x:
        up[x] = up[up[x]]
        x = up[x]
    return x


for _ in range(m):
    a, b = map(int, input().split())
    up[a] = find(b)
print(sum(up[x] == x for x in range(1, n + 1)))
