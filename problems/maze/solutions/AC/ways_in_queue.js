// Keeps the way to each cell in the queue, and walls up the cells that it has reached.
"use strict";

const [, ...lines] = require("fs").readFileSync(0, "utf8").trim().split("\n");
const maze = lines.map((line) => [...line]);
const MOVES = [["L", 0, -1], ["U", -1, 0], ["R", 0, 1], ["D", 1, 0]];

function shortest() {
  const startRow = maze.findIndex((line) => line.includes("S"));
  const queue = [[startRow, maze[startRow].indexOf("S"), ""]];
  for (const [row, column, way] of queue) {
    for (const [letter, down, right] of MOVES) {
      const cell = maze[row + down]?.[column + right];
      if (cell === "E") return way + letter;
      if (cell !== ".") continue;
      maze[row + down][column + right] = "#";
      queue.push([row + down, column + right, way + letter]);
    }
  }
  return "impossible";
}

console.log(shortest());
