// A handler may gain or lose a trap at any time, by itself or through its prototype.
const inherited = {};
const handler = Object.create(inherited);
const target = { count: 0, get self() { return this; } };
const proxy = new Proxy(target, handler);
for (let round = 0; round < 20; round++) proxy.count++;
assert.equal(target.count, 20);
assert.equal(proxy.self, proxy);
assert.equal(Object.create(proxy).self === proxy, false);

const log = [];
for (const name of ["get", "set", "has", "getOwnPropertyDescriptor", "defineProperty"]) {
  inherited[name] = (...rest) => (log.push(name), Reflect[name](...rest));
  proxy.count += "count" in proxy;
  inherited[name] = null;
}
assert.deepEqual(log, ["get", "set", "has", "getOwnPropertyDescriptor", "defineProperty"]);
assert.equal(target.count, 25);

// A getter for a trap runs once for each operation.
let reads = 0;
Object.defineProperty(handler, "get", { get: () => void reads++ });
assert.equal(proxy.count, 25);
assert.equal(reads, 1);

// The target's own rules hold.
const list = new Proxy([1, 2, 3], {});
list.length = 1;
list[2] = 5;
assert.equal(JSON.stringify(list), "[1,null,5]");
assert.equal(Reflect.set(new Proxy(Object.freeze({ a: 1 }), {}), "a", 2), false);
assert.equal(Reflect.set({}, "a", 2, new Proxy({ get a() {} }, {})), false);
assert.equal(Reflect.set({}, "a", 2, new Proxy(Object.preventExtensions({}), {})), false);
assert.deepEqual([0].concat(new Proxy([1, 2], {})), [0, 1, 2]);

// No cache looks through a Proxy on the prototype chain.
const late = {};
const parent = new Proxy({ shared: 1 }, late);
function visit() {
  const child = Object.create(parent);
  child.added = 2;
  return [child.shared, child.absent, "absent" in child, Object.hasOwn(child, "added")];
}
for (let round = 0; round < 20; round++) assert.deepEqual(visit(), [1, undefined, false, true]);
Object.assign(late, { get: () => 3, has: () => true, set: () => true });
assert.deepEqual(visit(), [3, 3, true, false]);

// However many lie in between.
let nested = target;
for (let depth = 0; depth < 12; depth++) {
  nested = new Proxy(nested, {});
  nested.depth = depth;
  assert.deepEqual([target.depth, nested.depth, "depth" in nested, "other" in nested], [depth, depth, true, false]);
}

const { proxy: revoked, revoke } = Proxy.revocable({}, {});
revoke();
assert.throws(TypeError, () => revoked.a);
assert.throws(TypeError, () => Reflect.set({}, "a", 1, revoked));
