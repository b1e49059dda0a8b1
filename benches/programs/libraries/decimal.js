// decimal.js computes roots, logarithms and sines to 100 digits.
// module: decimal.js/decimal.js
const ROUNDS = 80;
const Decimal = load("decimal.js/decimal.js").clone({ precision: 100 });

let sum = new Decimal(0);
for (let i = 1; i <= ROUNDS; i++) {
  const x = new Decimal(i).div(7);
  sum = sum.plus(x.sqrt()).plus(x.ln()).plus(x.sin().pow(3));
}
print(sum.toString());
