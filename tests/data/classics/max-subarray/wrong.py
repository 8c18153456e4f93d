# Allows the empty subarray.
for _ in range(int(input())):
    input()
    a = list(map(int, input().split()))
    best, run = 0, 0
    for x in a:
        run = max(run + x, x)
        best = max(best, run)
    print(best)
