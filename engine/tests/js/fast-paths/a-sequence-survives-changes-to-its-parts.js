function sum(pair) {
  return pair.left.size + pair.right.size;
}
function warm() {
  for (let i = 0; i < 5000; i++) assert.equal(sum({ left: { size: 1 }, right: { size: 2 } }), 3);
}

warm();
assert.equal(sum({ left: Object.create({ size: 10 }), right: { size: 2 } }), 12);
assert.equal(sum({ left: { size: 1 }, right: new Set([1, 2, 3]) }), 4);
assert.equal(sum({ right: { other: 0, size: "b" }, left: { size: "a" } }), "ab");
gc();
assert.equal(sum({ left: Object.create({ size: 10 }), right: Object.create({ size: 20 }) }), 30);
warm();
assert.throws(TypeError, () => sum({ left: { size: 1 } }), "Cannot read properties of undefined (reading 'size')");

function copy(from, to) {
  for (let i = 0; i < from.length; i++) to[i] = from[i];
}
const [from, to] = [new Uint8Array(5000).fill(7), new Uint8Array(5000)];
copy(from, to);
const moved = to.buffer.transfer();
copy(from.fill(9), to);
assert.equal(new Uint8Array(moved)[0], 7);
copy(to, from);
assert.equal(from[0], 9);
