const log = [];
const parent = {
  set size(value) {
    log[0] = value;
  },
};
const child = Object.create(parent);
const store = (object, value) => (object.size = value);
for (let i = 0; i < 100; i++) store(child, i);
assert.deepEqual(log, [99]);
Object.defineProperty(parent, "size", { set: (value) => log.push(-value) });
store(child, 1);
assert.deepEqual(log, [99, -1]);
delete parent.size;
store(child, 2);
assert.deepEqual(Object.entries(child), [["size", 2]]);

const storeKeyed = (object, key) => ((object[key] = 1), object);
for (let i = 0; i < 100; i++) storeKeyed({}, "key");
assert.equal(storeKeyed(Object.create(Object.freeze({ key: 0 })), "key").key, 0);
assert.equal(storeKeyed(Object.preventExtensions({}), "key").key, undefined);
assert.deepEqual(Object.keys(storeKeyed({}, "__proto__")), []);
assert.equal(storeKeyed([], 40).length, 41);
assert.equal(storeKeyed(Object.defineProperty({}, 900, { value: 0 }), 900)[900], 0);
assert.equal(storeKeyed(Object.defineProperty([], "length", { writable: false }), 5)[5], undefined);

const shorten = (list) => ((list.length = 1), list);
for (let i = 0; i < 100; i++) assert.deepEqual(shorten([1, 2, 3]), [1]);
assert.equal(shorten(Object.seal([1, 2, 3])).length, 3);
assert.equal(shorten([]).length, 1);
assert.equal(shorten({ length: 3 }).length, 1);
