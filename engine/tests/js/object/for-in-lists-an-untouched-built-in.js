const keys = [];
for (const key in Object.create(Array.prototype[Symbol.unscopables])) keys.push(key);
assert.equal(keys.length, 16);
assert.deepEqual(keys, Object.keys(Array.prototype[Symbol.unscopables]));
