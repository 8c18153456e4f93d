# Expects each mark on a line of its own.
n = int(input())
total = 0
for _ in range(n):
    total += int(input())
print(total / n)
