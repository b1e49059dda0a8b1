// Each operator is checked against the same one on operands that are too long for any shortcut.
const FAR = 200n;
const far = (value) => value << FAR;
const edges = [0n, 1n, 2n, 3n, 2n ** 31n, 2n ** 32n - 1n, 2n ** 32n, 2n ** 63n - 1n, 2n ** 63n, 2n ** 64n - 1n, 2n ** 64n];
const values = edges.flatMap((value) => [value, -value]);

for (const left of values) {
  for (const right of values) {
    assert.equal(far(left + right), far(left) + far(right));
    assert.equal(far(left - right), far(left) - far(right));
    assert.equal(far(left * right), far(left) * right);
    assert.equal(far(left & right), far(left) & far(right));
    assert.equal(far(left | right), far(left) | far(right));
    assert.equal(far(left ^ right), far(left) ^ far(right));
    if (right === 0n) {
      assert.throws(RangeError, () => left / right);
      assert.throws(RangeError, () => left % right);
    } else {
      assert.equal(left / right, far(left) / far(right));
      assert.equal(far(left % right), far(left) % far(right));
    }
  }
  for (const count of [0n, 1n, 31n, 32n, 62n, 63n, 64n, 65n]) {
    assert.equal(left << count, far(left) >> (FAR - count));
    assert.equal(left >> count, far(left) >> (FAR + count));
  }
}
