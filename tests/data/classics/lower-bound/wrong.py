# Takes the upper bound.
import bisect

n, q = map(int, input().split())
a = list(map(int, input().split()))
for _ in range(q):
    print(bisect.bisect_right(a, int(input())))
