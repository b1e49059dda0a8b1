const original = new Map([1, 2, 3].map((key) => [key, -key]));
original.delete(1);
const copy = new Map(original).set(1, "new");
original.delete(2);
assert.deepEqual([...copy], [[2, -2], [3, -3], [1, "new"]]);
assert.deepEqual([...original], [[3, -3]]);

// A changed method is seen even after copies have been made without it.
const set = new Set(new Set([1, , 2]));
const added = [];
Set.prototype.add = (value) => added.push(value);
new Set(set);
assert.deepEqual(added, [1, undefined, 2]);
