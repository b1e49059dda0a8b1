// Making and resuming generators: a pipeline, delegation, and sending values in.
const ROUNDS = 11000;

function* range(count) {
  for (let i = 0; i < count; i++) yield i;
}
function* doubled(source) {
  for (const value of source) yield value * 2;
}
function* leaves(depth) {
  if (depth === 0) return yield 1;
  yield* leaves(depth - 1);
  yield* leaves(depth - 1);
}
function* accumulator() {
  for (let sum = 0; ; ) sum = (sum + (yield sum)) & 0xffff;
}

function main() {
  const sums = accumulator();
  sums.next();
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    for (const value of doubled(range(200))) total = (total + sums.next(value).value) | 0;
    for (const leaf of leaves(5)) total += leaf;
  }
  return total;
}
print(main());
