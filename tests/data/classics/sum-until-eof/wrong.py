# Wraps at 32 bits.
import sys

for line in sys.stdin:
    a, b = map(int, line.split())
    print((a + b + 2**31) % 2**32 - 2**31)
