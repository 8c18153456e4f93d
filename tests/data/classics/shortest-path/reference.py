import heapq

n, m = map(int, input().split())
roads = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b, w = map(int, input().split())
    roads[a].append((b, w))
    roads[b].append((a, w))
s, e = map(int, input().split())
best, heap = {s: 0}, [(0, s)]
while heap:
    d, node = heapq.heappop(heap)
    for near, w in roads[node] if d == best[node] else []:
        if near not in best or d + w < best[near]:
            best[near] = d + w
            heapq.heappush(heap, (d + w, near))
print(best[e])
