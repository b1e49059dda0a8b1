const calls = [];
const target = Object.assign(Object.create({ inherited: 1, hidden: 1 }), { a: 1, b: 2, c: 3 });
Object.defineProperty(target, "hidden", { value: 1 });
const traced = new Proxy(target, {
  getOwnPropertyDescriptor(target, key) {
    calls.push(`describe ${key}`);
    return Reflect.getOwnPropertyDescriptor(target, key);
  },
});
for (const key in traced) {
  calls.push(`visit ${key}`);
  delete target.b;
}
assert.equal(
  calls.join(),
  "describe a,visit a,describe b,describe c,visit c,describe hidden,visit inherited",
);

// The same holds for a Proxy further up the chain, and leaving the loop asks no more.
const parent = { x: 1, y: 2, z: 3 };
const seen = [];
for (const key in Object.create(new Proxy(parent, {}), { own: { value: 1, enumerable: true } })) {
  seen.push(key);
  Object.defineProperty(parent, "x", { enumerable: false });
  if (key === "y") break;
}
assert.equal(seen.join(), "own,y");

assert.throws(TypeError, () => {
  const { proxy, revoke } = Proxy.revocable({ a: 1, b: 2 }, {});
  for (const _ in proxy) revoke();
});
