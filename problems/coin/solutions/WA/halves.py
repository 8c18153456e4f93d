# Weighs one half against the other, which takes too many weighings.
count, _ = map(int, input().split())
first = 1
while count > 1:
    half = count // 2
    print("?", first, first + half, half, flush=True)
    heavier = input()
    if heavier == "equal":
        first, count = first + 2 * half, 1
    elif heavier == "right":
        first, count = first + half, half
    else:
        count = half
print("!", first, flush=True)
