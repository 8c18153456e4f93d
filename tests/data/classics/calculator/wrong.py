# Subtracts the wrong way round.
a, op, b = input().split()
a, b = float(a), float(b)
print({"+": a + b, "-": b - a, "*": a * b}[op])
