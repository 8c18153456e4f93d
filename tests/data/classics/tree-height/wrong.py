# Assumes that the parent is named first.
n = int(input())
near = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    a, b = map(int, input().split())
    near[a].append(b)
depth, queue = {1: 0}, [1]
for node in queue:
    for other in near[node]:
        if other not in depth:
            depth[other] = depth[node] + 1
            queue.append(other)
print(max(depth.values()))
