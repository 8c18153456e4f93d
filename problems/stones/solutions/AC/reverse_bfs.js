// Computes steps in reverse breadth-first order, so that children come before parents.
"use strict";

const input = require("fs").readFileSync(0);
let at = 0;

function next() {
  while (input[at] < 48) at++;
  let value = 0;
  while (input[at] >= 48) value = value * 10 + input[at++] - 48;
  return value;
}

const output = [];
for (let cases = next(); cases > 0; cases--) {
  const n = next();
  const m = next();
  const firstChild = new Int32Array(n + 1);
  const nextSibling = new Int32Array(n + 1);
  for (let v = 2; v <= n; v++) {
    const p = next();
    nextSibling[v] = firstChild[p];
    firstChild[p] = v;
  }
  const order = new Int32Array(n);
  order[0] = 1;
  for (let head = 0, tail = 1; head < tail; head++) {
    for (let c = firstChild[order[head]]; c; c = nextSibling[c]) order[tail++] = c;
  }
  const step = new Int32Array(n + 1);
  for (const v of order.reverse()) {
    let win = 0;
    let loss = 0;
    for (let c = firstChild[v]; c; c = nextSibling[c]) {
      const s = step[c] + 1;
      if (s % 2) win = Math.max(win, s);
      else if (!loss || s < loss) loss = s;
    }
    step[v] = win || loss;
  }
  let longest = 0;
  for (let i = 0; i < m; i++) longest = Math.max(longest, step[next()]);
  output.push(longest % 2 ? "MengMengDa!" : "So sad...");
}
console.log(output.join("\n"));
