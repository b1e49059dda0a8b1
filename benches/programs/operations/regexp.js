// Compiles a different pattern each time, and tries it once.
const ROUNDS = 60000;

function main() {
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    const pattern = new RegExp(`^item-${i}(?:/([a-z]+))?\\d*$`, i % 2 ? "i" : "");
    if (pattern.test(`item-${i - (i % 3)}/page7`)) total++;
  }
  return total;
}
print(main());
