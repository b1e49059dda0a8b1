const order = (left, right) => [left < right, left == right, left > right].indexOf(true) - 1;

for (const power of [53n, 63n, 64n, 127n, 128n, 200n, 1023n]) {
  for (const sign of [1n, -1n]) {
    const bigint = sign << power;
    const number = Number(sign) * 2 ** Number(power);
    assert.equal(BigInt(number), bigint);
    assert.deepEqual([-1n, 0n, 1n].map((step) => order(bigint + step, number)), [-1, 0, 1]);
  }
}
assert.deepEqual([order(1n << 1024n, Infinity), order(-1n << 5000n, -Infinity)], [-1, 1]);
assert.deepEqual([order(1n, 1.5), order(-1n, -1.5), order(0n, -0)], [-1, 1, 0]);
assert.deepEqual([1n < NaN, 1n >= NaN, 1n == NaN], [false, false, false]);

// A tie goes to the even neighbour, unless any lower bit breaks it.
const tie = (2n ** 53n + 1n) << 300n;
assert.deepEqual([Number(tie), Number(tie + 1n)], [2 ** 353, 2 ** 353 + 2 ** 301]);
assert.equal(Number(2n ** 1024n - 1n), Infinity);
