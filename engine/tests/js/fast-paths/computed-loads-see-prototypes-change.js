// Inherited properties, getters and missing symbols are cached for computed keys too, once the engine has collected.
gc();
const read = (object, key) => object[key];
function expect(object, key, value) {
  for (let round = 0; round < 12; round++) assert.equal(read(object, key), value, String(key));
}

for (const key of ["named", Symbol("keyed")]) {
  const top = {};
  const middle = Object.create(top);
  const object = Object.assign(Object.create(middle), { id: 7 });
  expect(object, key, undefined);
  top[key] = 1;
  expect(object, key, 1);
  top[key] = 2;
  expect(object, key, 2);
  Object.defineProperty(middle, key, { get() { return this.id; }, configurable: true });
  expect(object, key, 7);
  expect(Object.assign(Object.create(middle), { id: 8 }), key, 8);
  Object.defineProperty(middle, key, { get: undefined });
  expect(object, key, undefined);
  delete middle[key];
  expect(object, key, 2);
  Object.setPrototypeOf(middle, new Proxy({}, { get: () => "trapped" }));
  expect(object, key, "trapped");
  Object.defineProperty(object, key, { get: () => "own" });
  expect(object, key, "own");
}
expect(new Map([[1, 2]]), "size", 1);
expect(new Uint8Array(3), "length", 3);
expect([1, 2], "length", 2);
