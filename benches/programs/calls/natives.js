// Calls to small built-in functions.
const ROUNDS = 3000000;

function main() {
  const text = "the quick brown fox jumps over the lazy dog";
  const sizes = new Map([[0, 5], [1, 7]]);
  const stack = [];
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    stack.push(Math.floor(i / 3));
    total += Math.max(i & 15, 7) + Math.abs(5 - (i & 7)) + text.charCodeAt(i & 31);
    if (Array.isArray(stack) && Number.isInteger(i)) total += sizes.get(i & 1);
    total = (total + stack.pop() + text.indexOf("q")) | 0;
  }
  return total;
}
print(main());
