// Making closures, and calling them to read and write captured variables.
const ROUNDS = 1500000;

function counter() {
  let count = 0;
  return (step) => (count = (count + step) & 0xffff);
}
const adder = (a) => (b) => a + b;
const compose = (f, g) => (x) => g(f(x));

function main() {
  const next = counter();
  const addThree = compose(adder(1), adder(2));
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    const shifted = compose(adder(i & 7), next);
    total = (total + shifted(1) + shifted(2) + addThree(next(1))) | 0;
  }
  return total;
}
print(main());
