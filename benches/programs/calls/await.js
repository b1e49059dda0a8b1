// Async calls that await plain values, each other, and Promise.all.
const ROUNDS = 350000;

async function leaf(value) {
  return value & 7;
}
async function branch(value) {
  return (await leaf(value)) + (await value);
}

async function main() {
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    total = (total + (await branch(i))) | 0;
    if (i % 8 === 0) total += (await Promise.all([leaf(i), branch(i)]))[1];
  }
  return total;
}
main().then((total) => print(total));
