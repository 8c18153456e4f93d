const data = require("fs").readFileSync(0, "latin1");
const number = /\d+/g;
const read = () => Number(number.exec(data)[0]);

let t = read();
while (t--) {
  const n = read(), k = read();
  const par = [0, 0];
  for (let i = 2; i <= n; i++) par[i] = read();
  const mate = new Array(n + 1).fill(0);
  for (let i = n; i >= 2; i--) {
    if (!mate[i] && !mate[par[i]]) {
      mate[i] = par[i];
      mate[par[i]] = i;
    }
  }
  const perfect = mate.slice(1).every((x) => x > 0);
  console.log(perfect && k >= n / 2 - 1 ? "Bob" : "Alice");
}
