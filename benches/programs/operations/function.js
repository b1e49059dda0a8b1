// Makes a function of a different short source each time, and calls it.
const ROUNDS = 20000;

function main() {
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    total += new Function("row", `return row.size > ${i} ? row.f${i} : ${i % 9};`)({ size: 0 });
  }
  return total;
}
print(main());
