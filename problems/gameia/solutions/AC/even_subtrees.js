// Cuts above every subtree of even size; Bob wins iff that leaves only pairs and takes at most k cuts.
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
  const k = next();
  const parent = [0, 0];
  for (let v = 2; v <= n; v++) parent.push(next());
  const size = new Array(n + 1).fill(1);
  let cuts = 0;
  for (let v = n; v >= 2; v--) {
    if (size[v] % 2 === 0) cuts++;
    size[parent[v]] += size[v];
  }
  output.push(2 * (cuts + 1) === n && cuts <= k ? "Bob" : "Alice");
}
console.log(output.join("\n"));
