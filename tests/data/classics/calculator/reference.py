a, op, b = input().split()
a, b = float(a), float(b)
print({"+": a + b, "-": a - b, "*": a * b}[op])
