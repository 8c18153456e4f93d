import sys
input = sys.stdin.readline

t = int(input())
for _ in range(t):
    n, m = map(int, input().split())
    w = {}
    s = [0] * (n + 1)
    for i in range(n - 1):
        a, b, c = map(int, input().split())
        if a > b:
            a, b = b, a
        w[(a, b)] = c
        s[a] += c
        s[b] += c
    ans = []
    for i in range(m):
        op = list(map(int, input().split()))
        if op[0] == 0:
            ans.append("Girls win!" if s[op[1]] % 2 == 1 else "Boys win!")
        else:
            a, b = sorted(op[1:3])
            d = op[3] - w[(a, b)]
            w[(a, b)] = op[3]
            s[a] += d
            s[b] += d
    if ans:
        print("\n".join(ans))
