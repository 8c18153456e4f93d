r, c = map(int, input().split())
cells = {(y, x): cell for y in range(r) for x, cell in enumerate(input())}
start, end = (next(at for at in cells if cells[at] == mark) for mark in "SE")
steps, queue = {start: 0}, [start]
for y, x in queue:
    for near in ((y, x + 1), (y, x - 1), (y + 1, x), (y - 1, x)):
        if cells.get(near, "#") != "#" and near not in steps:
            steps[near] = steps[y, x] + 1
            queue.append(near)
print(steps.get(end, -1))
