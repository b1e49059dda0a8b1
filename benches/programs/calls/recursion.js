// Plain calls: self-recursion, several arguments, and mutual recursion.
const ROUNDS = 8;

function fib(n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}
function tak(x, y, z) {
  return y >= x ? z : tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y));
}
function female(n) {
  return n === 0 ? 1 : n - male(female(n - 1));
}
function male(n) {
  return n === 0 ? 0 : n - female(male(n - 1));
}

let total = 0;
for (let i = 0; i < ROUNDS; i++) total += fib(29) + tak(22, 16, 8) + female(80);
print(total);
