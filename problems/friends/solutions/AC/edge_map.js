// Keeps a parity per node, and the weights in a map keyed by the edge's ends.
"use strict";

const input = require("fs").readFileSync(0);
let at = 0;

function next() {
  while (input[at] < 48) at++;
  let value = 0;
  while (input[at] >= 48) value = value * 10 + input[at++] - 48;
  return value;
}

function readEdge(weights, odd) {
  const a = next();
  const b = next();
  const weight = next();
  const key = Math.min(a, b) * 40001 + Math.max(a, b);
  const change = (weights.get(key) || 0) ^ weight;
  weights.set(key, weight);
  odd[a] ^= change;
  odd[b] ^= change;
}

const output = [];
for (let cases = next(); cases > 0; cases--) {
  const n = next();
  const m = next();
  const weights = new Map();
  const odd = new Uint8Array(n + 1);
  for (let i = 1; i < n; i++) readEdge(weights, odd);
  for (let i = 0; i < m; i++) {
    if (next() === 1) readEdge(weights, odd);
    else output.push(odd[next()] ? "Girls win!\n" : "Boys win!\n");
  }
}
process.stdout.write(output.join(""));
