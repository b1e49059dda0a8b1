// Evaluates a different short source each time.
const ROUNDS = 30000;

function main() {
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    total += eval(`(${i} + i) % 7`);
  }
  return total;
}
print(main());
