// Rounds numbers to significant digits.
const ROUNDS = 600000;

function main() {
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    const text = (i * 1.37 + 0.001).toPrecision(1 + (i % 17));
    total += text.length + text.charCodeAt(text.length - 1);
  }
  return total;
}
print(main());
