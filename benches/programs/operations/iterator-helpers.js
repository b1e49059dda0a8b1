// Draws values through a chain of iterator helpers.
const ROUNDS = 15000;

function main() {
  const values = Array.from({ length: 100 }, (_, index) => index);
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    total += values
      .values()
      .drop(5)
      .map((value) => value + i)
      .filter((value) => value % 3 > 0)
      .take(50)
      .reduce((sum, value) => sum + value, 0);
  }
  return total;
}
print(main());
