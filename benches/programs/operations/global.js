// Adds a global, reads it and deletes it.
const ROUNDS = 1000000;

function main() {
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    globalThis.passing = i & 7;
    total += passing;
    delete globalThis.passing;
  }
  return total;
}
print(main());
