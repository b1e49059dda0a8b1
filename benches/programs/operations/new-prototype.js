// Gives each object a prototype of its own.
const ROUNDS = 500000;

function main() {
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    const scope = Object.create({ outer: i & 7 });
    scope.inner = 1;
    total += scope.outer + scope.inner;
  }
  return total;
}
print(main());
