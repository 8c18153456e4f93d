n = int(input())
p = [int(x) - 1 for x in input().split()]
seen, cycles = [False] * n, 0
for start in range(n):
    cycles += not seen[start]
    node = start
    while not seen[node]:
        seen[node] = True
        node = p[node]
print(cycles)
