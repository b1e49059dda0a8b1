for (const Type of [Float16Array, Float32Array, Float64Array]) {
  const array = Type.of(NaN, 1.5, -Infinity, 0, -0, -NaN, -2, Infinity);
  assert.deepEqual([...array.sort()], [-Infinity, -2, -0, 0, 1.5, Infinity, NaN, NaN]);
}
for (const Type of [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array]) {
  const array = Type.of(5, -1, 0, -128, 127);
  assert.deepEqual([...array.toSorted()], [...array].sort((a, b) => a - b));
}
assert.deepEqual([...BigInt64Array.of(1n, -(2n ** 63n), -1n).sort()], [-(2n ** 63n), -1n, 1n]);
