// On a 32-bit target, a value or a length that is cut to the size of an address would pass for another.

// The low half of each of these is a small index.
const odd = [0.5, 2 ** 32, 2 ** 32 + 1, -(2 ** 32), 1 + 2 ** -52, 2 ** 53, Infinity, NaN, Number.MIN_VALUE];

function sample(key) {
  const [array, bytes] = [[1, 2], new Uint8Array([1, 2])];
  const found = [array[key], bytes[key], "ab"[key], arguments[key], key in array];
  array[key] = bytes[key] = 9;
  return [...found, array[0], array[1], bytes[0], bytes[1]];
}
const unitAt = (text, index) => text.charCodeAt(index);
const shorten = (array, length) => (array.length = length);

for (let round = 0; round < 20; round++) {
  assert.deepEqual(sample(0), [1, 1, "a", 0, true, 9, 2, 9, 2]);
  for (const key of odd) assert.deepEqual(sample(key), [undefined, undefined, undefined, undefined, false, 1, 2, 1, 2], key);
  assert.equal(unitAt("ab", 1), 98);
  assert.equal(unitAt("ab", 1.5), 98);
  assert.equal(unitAt("ab", 2 ** 32), NaN);
  shorten([1, 2], 1);
  assert.throws(RangeError, () => shorten([1, 2], 0.5));
}

// The last indices that an array can have.
const last = 2 ** 32 - 2;
const sparse = Object.assign([], { 3: "a", [last - 1]: "b", [last]: "c" });
assert.equal(sparse.lastIndexOf("c"), last);
assert.equal(sparse.indexOf("c", last - 5), last);
assert.deepEqual(sparse.slice(last - 1), ["b", "c"]);
assert.deepEqual(sparse.filter(() => true), ["a", "b", "c"]);
sparse.length = 0;
assert.deepEqual(Object.keys(sparse), []);

// An object that is only like an array may have later ones.
const long = { length: 2 ** 32 + 10, [2 ** 32 + 5]: "x" };
assert.equal(Array.prototype.indexOf.call(long, "x", 2 ** 32 - 3), 2 ** 32 + 5);
assert.deepEqual(Object.keys(Array.prototype.slice.call(long, 2 ** 32)), ["5"]);

for (const huge of [2 ** 32, 2 ** 32 + 1]) {
  assert.equal("abc".at(huge), undefined);
  assert.equal("abc".slice(huge), "");
  assert.equal("abc".indexOf("b", huge), -1);
  assert.equal("abc".lastIndexOf("c", huge), 2);
  assert.equal([1, 2].at(huge), undefined);
  assert.equal([1, 2].includes(2, huge), false);
  assert.equal(new Uint8Array(2).subarray(huge).length, 0);
  assert.equal(Object.assign(/b/g, { lastIndex: huge }).test("abc"), false);
  assert.equal(BigInt.asUintN(huge * 64, 5n), 5n);
  assert.equal(5n >> BigInt(huge * 64), 0n);
  assert.throws(RangeError, () => "a".repeat(huge));
  assert.throws(RangeError, () => "a".padEnd(huge));
  assert.throws(RangeError, () => new DataView(new ArrayBuffer(8)).getInt8(huge));
  assert.throws(RangeError, () => new Uint8Array(new ArrayBuffer(8), huge));
  assert.throws(RangeError, () => new Uint8Array(8).set([1], huge));
  assert.throws(RangeError, () => new ArrayBuffer(1, { maxByteLength: 8 }).resize(huge));
  assert.throws(RangeError, () => Atomics.load(new Int32Array(2), huge));
}
