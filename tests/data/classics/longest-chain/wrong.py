# Assumes that the tasks are in order.
import graphlib

n, m = map(int, input().split())
needs = {task: [] for task in range(n)}
for _ in range(m):
    a, b = map(int, input().split())
    needs[b].append(a)
chain = [1] * n
for task in range(n):
    chain[task] = 1 + max((chain[other] for other in needs[task]), default=0)
print(max(chain))
