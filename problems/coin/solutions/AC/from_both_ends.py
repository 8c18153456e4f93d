# Weighs the first third of the suspects against the last third.
n, _ = map(int, input().split())
low, high = 1, n
while low < high:
    third = (high - low + 3) // 3
    print("?", low, high - third + 1, third, flush=True)
    heavier = input()
    if heavier == "left":
        high = low + third - 1
    elif heavier == "right":
        low = high - third + 1
    else:
        low, high = low + third, high - third
print("!", low, flush=True)
