// Spreads an object whose keys are integers.
const ROUNDS = 60000;

function main() {
  const byId = {};
  for (let id = 0; id < 20; id++) byId[id] = byId[1000 + id * 37] = id;
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    total += { ...byId, [i % 50]: 1 }[7];
  }
  return total;
}
print(main());
