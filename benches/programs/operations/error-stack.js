// Makes an error five calls deep, and reads its stack.
const ROUNDS = 100000;

function main() {
  const stackAt = (depth) => (depth > 0 ? stackAt(depth - 1).toString() : new Error("failed").stack);
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    if (stackAt(5).includes("stackAt")) total++;
  }
  return total;
}
print(main());
