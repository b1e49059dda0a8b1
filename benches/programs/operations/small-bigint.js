// Arithmetic on BigInts that fit in a machine word.
const ROUNDS = 2000000;

function main() {
  let seed = 1n;
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    seed = (seed * 48271n + 11n) % 2147483647n;
    if ((seed & 3n) === 0n) total++;
  }
  return total;
}
print(main());
