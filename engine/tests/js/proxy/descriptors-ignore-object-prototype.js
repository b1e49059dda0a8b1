const target = Object.freeze({ fixed: 1 });
const lying = new Proxy(target, { get: () => 2 });
const plain = new Proxy({}, {});

Object.prototype.get = () => {};
try {
  assert.throws(TypeError, () => lying.fixed);
  plain.added = 3;
  Object.freeze(plain);
} finally {
  delete Object.prototype.get;
}
assert.deepEqual(Object.getOwnPropertyDescriptor(plain, "added"), {
  value: 3,
  writable: false,
  enumerable: true,
  configurable: false,
});
