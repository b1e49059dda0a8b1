assert.equal(Math.exp(1), Math.E);
assert.equal(Math.log(Math.E), 1);
assert.equal(Math.log(2), Math.LN2);
assert.equal(Math.log(10), Math.LN10);
assert.equal(Math.log2(Math.E), Math.LOG2E);
assert.equal(Math.log10(Math.E), Math.LOG10E);
assert.equal(Math.acos(-1), Math.PI);
assert.equal(Math.atan(1) * 4, Math.PI);
for (let n = -300; n <= 300; n++) {
  assert.equal(Math.log10(Number(`1e${n}`)), n);
  assert.equal(Math.log2(2 ** n), n);
  assert.equal(Math.cbrt(n * n * n), n);
}

// Every box with whole sides and a whole diagonal.
for (let a = 1; a < 20; a++) {
  for (let b = a; b < 20; b++) {
    for (let c = 0; c < 20; c++) {
      const diagonal = Math.sqrt(a * a + b * b + c * c);
      if (Number.isInteger(diagonal)) assert.equal(Math.hypot(a, b, c), diagonal, `${[a, b, c]}`);
    }
  }
}
assert.equal(Math.hypot(2 * 2 ** 1000, 3 * 2 ** 1000, 6 * 2 ** 1000), 7 * 2 ** 1000);
assert.equal(Math.hypot(2 * 2 ** -1000, "0", { valueOf: () => 0 }), 2 * 2 ** -1000);
assert.equal(Math.hypot(NaN, 1, Infinity), Infinity);
