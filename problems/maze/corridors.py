"""corridors.py SIDE HOLES SEED: a square maze of winding corridors. SIDE is odd.

Without holes there is exactly one way out. Each hole in a wall may add others.
"""

import random
import sys


def main() -> None:
    side, holes, seed = map(int, sys.argv[1:])
    random.seed(seed)
    maze = [["#"] * side for _ in range(side)]
    maze[0][0] = "."
    trail = [(0, 0)]
    while trail:
        row, column = trail[-1]
        around = [(row - 2, column), (row + 2, column), (row, column - 2), (row, column + 2)]
        undug = [(r, c) for r, c in around if 0 <= r < side and 0 <= c < side and maze[r][c] == "#"]
        if undug:
            r, c = random.choice(undug)
            maze[r][c] = maze[(row + r) // 2][(column + c) // 2] = "."
            trail.append((r, c))
        else:
            trail.pop()
    walls = [(r, c) for r in range(side) for c in range(side) if maze[r][c] == "#"]
    for r, c in random.sample(walls, holes):
        maze[r][c] = "."
    maze[0][0], maze[-1][-1] = "S", "E"
    print(side, side)
    for line in maze:
        print("".join(line))


main()
