# Stops at any zero.
import math

while True:
    a, b = map(int, input().split())
    if a == 0 or b == 0:
        break
    print(math.gcd(a, b))
