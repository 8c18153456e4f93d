# Follows a cycle for two steps at most.
n = int(input())
p = [int(x) - 1 for x in input().split()]
seen, cycles = [False] * n, 0
for start in range(n):
    cycles += not seen[start]
    node = start
    for _ in range(2):
        seen[node] = True
        node = p[node]
print(cycles)
