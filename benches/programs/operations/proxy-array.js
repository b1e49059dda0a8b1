// Uses an array through a Proxy that has no traps.
const ROUNDS = 20000;

function main() {
  const list = new Proxy(Array.from({ length: 20 }, (_, index) => index), {});
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    list.push(i);
    list.shift();
    for (const value of list) total += value;
    total += list.indexOf(i) + list.map((value) => value + 1)[3];
  }
  return total;
}
print(main());
