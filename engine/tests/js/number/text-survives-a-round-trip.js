let seed = 19850412;
const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0);

for (let round = 0; round < 500; round++) {
  const [anyDouble] = new Float64Array(Uint32Array.of(random(), random()).buffer);
  const everyday = (random() - 2 ** 31) / 10 ** (random() % 13);
  for (const number of [anyDouble, everyday].filter(Number.isFinite)) {
    const texts = [String(number), number.toExponential(), number.toExponential(16), number.toPrecision(17)];
    for (const text of texts) {
      for (const read of [Number, parseFloat, JSON.parse]) assert.equal(read(text), number, text);
    }
    // No shorter text reads back the same.
    const digits = number.toExponential().replace(/e.*|\D/g, "").length;
    assert(digits === 1 || Number(number.toPrecision(digits - 1)) !== number, number);
  }
  assert.equal(Number(everyday.toFixed(40)), everyday);

  const [integer, radix] = [random() * (random() >>> 12), 2 + (round % 35)];
  assert.equal(integer.toString(radix), BigInt(integer).toString(radix));
  assert.equal(parseInt(integer.toString(radix), radix), integer);
}
