// Scaled up, the same sums take the general path.
const SCALE = 1n << 200n;
const edges = [0n, 1n, 7n, 2n ** 63n, 2n ** 64n - 1n, 2n ** 126n, 2n ** 127n - 1n, 2n ** 127n];
const samples = edges.flatMap((edge) => [edge, -edge]);

for (const a of samples) {
  for (const b of samples) {
    const [x, y] = [a * SCALE, b * SCALE];
    assert.deepEqual([a + b, a - b, a & b, a ^ b], [x + y, x - y, x & y, x ^ y].map((result) => result / SCALE));
    assert.equal(a * b, (x * b) / SCALE);
    if (b !== 0n) assert.deepEqual([a / b, a % b], [x / y, (x % y) / SCALE]);
  }
  for (const count of [0n, 1n, 64n, 127n, 128n]) {
    assert.deepEqual([a << count, a >> count], [(a * SCALE) >> (200n - count), (a * SCALE) >> (200n + count)]);
  }
  for (const bits of [1, 32, 64]) {
    assert.equal(BigInt.asUintN(bits, a), BigInt.asUintN(bits + 200, a * SCALE) / SCALE);
    assert.equal(BigInt.asIntN(bits, a), BigInt.asIntN(bits + 200, a * SCALE) / SCALE);
  }
}
