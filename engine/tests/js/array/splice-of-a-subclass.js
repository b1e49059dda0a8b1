class List extends Array {}
const list = List.of(0, 1, 2, 3, 4);
delete list[3];
assert.deepEqual(list.splice(1, 1, "a", "b"), List.of(1));
assert.deepEqual(Object.entries(list), [["0", 0], ["1", "a"], ["2", "b"], ["3", 2], ["5", 4]]);

// The constructor of the result may change the array that is being spliced.
const shrinking = Object.assign([0, 1, 2, 3], { constructor: { [Symbol.species]: function () { shrinking.length = 2; } } });
shrinking.splice(0, 1);
assert.deepEqual([shrinking.length, Object.keys(shrinking)], [3, ["0", "constructor"]]);
