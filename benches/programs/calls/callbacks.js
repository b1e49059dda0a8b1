// Built-ins that call back: array methods, sort, Map's forEach, call and bind.
const ROUNDS = 50000;

function scale(value) {
  return value * this.factor;
}

function main() {
  const numbers = Array.from({ length: 64 }, (_, i) => (i * 37) % 64);
  const table = new Map(numbers.map((value, i) => [i, value]));
  const options = { factor: 3 };
  const triple = scale.bind(options);
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    const picked = numbers.map(triple).filter((value) => (value + i) % 4 === 0);
    total += picked.sort((a, b) => a - b).reduce((sum, value, at) => sum + value * at, 0);
    numbers.forEach((value) => (total += scale.call(options, value)));
    table.forEach((value, key) => (total += value ^ key));
    total = (total + numbers.findIndex((value) => value === (i & 63))) | 0;
  }
  return total;
}
print(main());
