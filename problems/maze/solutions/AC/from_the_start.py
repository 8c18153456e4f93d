# Searches from the start and follows the moves back, so it often prints another way than the reference.
from collections import deque

MOVES = {"R": (0, 1), "L": (0, -1), "D": (1, 0), "U": (-1, 0)}


def main():
    rows, columns = map(int, input().split())
    maze = [input() for _ in range(rows)]
    start = divmod("".join(maze).index("S"), columns)
    end = divmod("".join(maze).index("E"), columns)
    came_from = {start: None}
    queue = deque([start])
    while queue:
        row, column = cell = queue.popleft()
        for letter, (down, right) in MOVES.items():
            r, c = row + down, column + right
            if 0 <= r < rows and 0 <= c < columns and maze[r][c] != "#" and (r, c) not in came_from:
                came_from[r, c] = cell, letter
                queue.append((r, c))
    if end not in came_from:
        print("impossible")
        return
    way = []
    while end != start:
        end, letter = came_from[end]
        way.append(letter)
    print("".join(reversed(way)))


main()
