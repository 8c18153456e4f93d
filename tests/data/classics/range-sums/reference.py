n, q = map(int, input().split())
a = list(map(int, input().split()))
for _ in range(q):
    kind, x, y = input().split()
    if kind == "set":
        a[int(x) - 1] = int(y)
    else:
        print(sum(a[int(x) - 1 : int(y)]))
