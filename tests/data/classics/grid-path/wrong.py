# Lets the path wrap round the edge.
r, c = map(int, input().split())
best = [0] + [10**9] * (c - 1)
for _ in range(r):
    for x, cost in enumerate(map(int, input().split())):
        best[x] = cost + min(best[x], best[x - 1])
print(best[-1])
