const assign = (object, key) => ((object[key] = 1), object);
const define = (key) => ({ [key]: 1 });

// Additions are cached only once there has been a collection, and for shapes that have survived one.
const parent = {};
const kept = [];
for (let round = 0; round < 40; round++) {
  kept.push(assign(Object.create(parent), "added"), assign({}, "added"), define("added"));
  new ArrayBuffer(1 << 18);
}

let calls = 0;
const setter = { set() { calls++ }, configurable: true };
Object.defineProperty(Object.prototype, "added", setter);
assert.equal(Object.hasOwn(assign({}, "added"), "added"), false);
assert.equal(Object.hasOwn(assign(Object.create(parent), "added"), "added"), false);
assert.equal(define("added").added, 1);
assert.equal(calls, 2);

delete Object.prototype.added;
for (let round = 0; round < 5; round++) assert.equal(assign({}, "added").added, 1);
assert.equal(assign(Object.preventExtensions({}), "added").added, undefined);
Object.defineProperty(parent, "added", { value: "read-only" });
assert.equal(assign(Object.create(parent), "added").added, "read-only");
