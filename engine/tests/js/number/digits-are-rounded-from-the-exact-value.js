assert.equal((2.5).toPrecision(1), "3");
assert.equal((1.45).toPrecision(2), "1.4");
assert.equal((999.5).toPrecision(3), "1.00e+3");
assert.equal((-0.125).toExponential(1), "-1.3e-1");
assert.equal((0.5).toFixed(0), "1");
assert.equal((0.1).toString(3), "0.0022002200220022002200220022002201");
assert.equal((2 ** 70).toString(3), (2n ** 70n).toString(3));

// Seeded doubles of every magnitude read back from their digits.
const words = new Uint32Array([1, 2]);
const double = new Float64Array(words.buffer);
for (let round = 0; round < 2000; round++) {
  words[0] = Math.imul(words[1], 1664525) + 1013904223;
  words[1] = Math.imul(words[0], 22695477) + round;
  const [number] = double;
  assert.equal(Number(String(number)), number);
  assert.equal(Number(number.toPrecision(17)), number);
  assert.equal(parseFloat(number.toExponential()), number);
}
