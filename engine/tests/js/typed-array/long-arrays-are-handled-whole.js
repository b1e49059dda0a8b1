// Long enough for each method to work in several steps.
const length = 70000;
const array = new Int32Array(length);
array.set([1, 2, 3], 16383);
array.copyWithin(1, 0);
assert.deepEqual([array.indexOf(1), array.lastIndexOf(3)], [16384, 16386]);
array.copyWithin(0, 2);
assert.deepEqual([array.indexOf(1), array.lastIndexOf(3)], [16382, 16384]);

assert.equal(array.toReversed().indexOf(3), length - 1 - 16384);
assert.equal(new Float32Array(array).lastIndexOf(2), 16383);

array.fill(-1, 40000).sort();
assert.deepEqual([array.lastIndexOf(-1), ...array.subarray(-4)], [29999, 0, 1, 2, 3]);

const bytes = new Uint8Array(array.buffer, 0, 130000);
assert.equal(Uint8Array.fromBase64(bytes.toBase64()).toHex(), bytes.toHex());
