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

// A hundred digits hold these numbers exactly, so BigInts can do the rounding. Dyadic fractions give true ties.
function rounded(number, count) {
  const [mantissa, exponent] = number.toExponential(100).split("e");
  const digits = String((BigInt(mantissa.replace(".", "").slice(0, count + 1)) + 5n) / 10n);
  const power = Number(exponent) + digits.length - count;
  return `${digits[0]}${count > 1 ? "." : ""}${digits.slice(1, count)}e${power < 0 ? "" : "+"}${power}`;
}
for (let round = 0, seed = 1; round < 600; round++) {
  seed = (seed * 48271) % 2147483647;
  const power = 10 ** ((round % 60) - 15);
  for (const number of [seed / 2 ** (round % 20), (seed / 2147483647) * power, power, power * (1 - 2 ** -53)]) {
    const count = 1 + ((seed + round) % 21);
    assert.equal(number.toExponential(count - 1), rounded(number, count));
    assert.equal(Number(number.toPrecision(count)), Number(rounded(number, count)));
  }
}
assert.equal((0).toPrecision(3), "0.00");
assert.equal((-0.00000123).toPrecision(2), "-0.0000012");
assert.equal((120).toPrecision(3), "120");
assert.equal((100.25).toExponential(), "1.0025e+2");
assert.equal((0.00105).toExponential(), "1.05e-3");
