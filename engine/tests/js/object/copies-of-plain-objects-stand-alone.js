const describe = (object) => JSON.stringify(Object.getOwnPropertyDescriptors(object));
const byLoop = (source) => {
  const copy = {};
  for (const key of Object.keys(source)) copy[key] = source[key];
  return copy;
};

for (const size of [0, 1, 2, 3, 4, 7, 20, 24, 40, 200]) {
  const source = (0, eval)(`({ ${Array.from({ length: size }, (_, index) => `k${index}: [${index}]`)} })`);
  const expected = describe(byLoop(source));
  for (const copy of [{ ...source }, Object.assign({}, source), Object.assign({}, source, source)]) {
    assert.equal(describe(copy), expected);
    Object.assign(copy, { k0: "changed", a: 1, b: 2, c: 3 });
    assert.equal(Object.keys(copy).length, Math.max(size, 1) + 3);
    delete copy.k1;
    assert.equal(describe(source), expected);
  }
  assert.equal(JSON.stringify(Object.values(source)), JSON.stringify(Object.keys(source).map((key) => source[key])));
  assert.equal(describe(Object.fromEntries(Object.entries(source))), expected);
}

// What a copy must not take from its source: attributes, private fields, a prototype, or being closed.
const plain = describe({ a: 1 });
class Stamp extends function (object) { return object; } {
  #secret;
  static isOn = (object) => #secret in object;
}
const sources = [
  Object.freeze({ a: 1 }),
  Object.preventExtensions({ a: 1 }),
  Object.defineProperty({ a: 1 }, "hidden", { value: 2, writable: true, configurable: true }),
  new Stamp({ a: 1 }),
  { __proto__: null, a: 1 },
];
for (const source of sources) {
  for (const copy of [{ ...source }, Object.assign({}, source)]) {
    assert.equal(describe(copy), plain);
    assert.equal(Object.isExtensible(copy) && !Stamp.isOn(copy) && Object.getPrototypeOf(copy) === Object.prototype, true);
  }
}

// Spreading defines, and `assign` stores.
const parsed = JSON.parse('{ "a": 1, "__proto__": null }');
assert.equal(String(Object.keys({ ...parsed })), "a,__proto__");
assert.equal(Object.getPrototypeOf(Object.assign({}, parsed)), null);
const stored = [];
assert.equal(String(Object.keys(Object.assign({ set b(value) { stored.push(value); } }, { a: 1, b: 2, c: 3 }))), "b,a,c");
assert.equal(String(stored), "2");
const readOnly = Object.defineProperty({}, "b", { value: 0 });
assert.throws(TypeError, () => Object.assign(readOnly, { a: 1, b: 2, c: 3 }));
assert.equal(String([readOnly.a, readOnly.b, readOnly.c]), "1,0,");
assert.throws(TypeError, () => Object.assign(Object.preventExtensions({}), { a: 1 }));
