const data = require("fs").readFileSync(0, "latin1");
const number = /\d+/g;
const read = () => Number(number.exec(data)[0]);

let t = read();
while (t--) {
  const n = read(), m = read();
  const par = new Int32Array(n + 1);
  const deg = new Int32Array(n + 1);
  for (let i = 2; i <= n; i++) deg[par[i] = read()]++;

  const win = new Int32Array(n + 1);
  const lose = new Int32Array(n + 1);
  const stack = new Int32Array(n);
  let top = 0;
  for (let i = 2; i <= n; i++) if (deg[i] === 0) stack[top++] = i;
  while (top > 0) {
    const v = stack[--top], p = par[v];
    const d = (win[v] || lose[v]) + 1;
    if (d & 1) win[p] = Math.max(win[p], d);
    else lose[p] = Math.min(lose[p] || d, d);
    if (--deg[p] === 0 && p > 1) stack[top++] = p;
  }

  let best = 0;
  for (let i = 0; i < m; i++) {
    const v = read();
    best = Math.max(best, win[v] || lose[v]);
  }
  console.log(best & 1 ? "MengMengDa!" : "So sad...");
}
