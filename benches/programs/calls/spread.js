// Calls with a varying number of arguments: spread, rest, apply and arguments.
const ROUNDS = 800000;

function add(a, b, c, d) {
  return a + b + c + d;
}
function forward(...values) {
  return add(...values);
}
function forwardArguments() {
  return add.apply(this, arguments);
}
function last(first, ...others) {
  return first + others[others.length - 1];
}

function main() {
  const values = [1, 2, 3];
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    total = (total + forward(i, ...values) + forwardArguments(i, 1, 2, 3) + last(...values)) | 0;
  }
  return total;
}
print(main());
