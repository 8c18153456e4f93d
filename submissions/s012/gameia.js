const a = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
let pos = 1;
for (let t = 0; t < a[0]; t++) {
  const n = a[pos++], k = a[pos++];
  const p = a.slice(pos, pos + n - 1);
  pos += n - 1;
  const hasChild = new Set(p);
  // parents of the leaves must all be different
  const above = p.filter((_, i) => !hasChild.has(i + 2));
  const ok = n % 2 === 0 && new Set(above).size === above.length && k >= n / 2 - 1;
  console.log(ok ? "Bob" : "Alice");
}
