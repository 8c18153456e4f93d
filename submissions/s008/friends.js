const data = require("fs").readFileSync(0, "latin1");
const number = /\d+/g;
const read = () => Number(number.exec(data)[0]);

const out = [];
let t = read();
while (t--) {
  const n = read(), m = read();
  const odd = new Array(n + 1).fill(0);
  for (let i = 1; i < n; i++) {
    const a = read(), b = read(), c = read();
    odd[a] ^= c;
    odd[b] ^= c;
  }
  for (let i = 0; i < m; i++) {
    if (read() === 0) {
      out.push(odd[read()] ? "Girls win!" : "Boys win!");
    } else {
      // 0 -> 1 or 1 -> 0, the parity flips either way
      odd[read()] ^= 1;
      odd[read()] ^= 1;
      read();
    }
  }
}
if (out.length) console.log(out.join("\n"));
