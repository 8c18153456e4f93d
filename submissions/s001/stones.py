def dfs(u):
    if not son[u]:
        return
    even = []
    odd = []
    for v in son[u]:
        dfs(v)
        if step[v] % 2 == 0:
            even.append(step[v])
        else:
            odd.append(step[v])
    if even:
        step[u] = max(even) + 1
    else:
        step[u] = min(odd) + 1


t = int(input())
for _ in range(t):
    n, m = map(int, input().split())
    son = [[] for i in range(n + 1)]
    for i, p in enumerate(input().split()):
        son[int(p)].append(i + 2)
    step = [0] * (n + 1)
    dfs(1)
    best = max(step[int(x)] for x in input().split())
    if best % 2 == 1:
        print("MengMengDa!")
    else:
        print("So sad...")
