const slice = Array.prototype.slice;

function mapped(first, second) {
  second = "changed";
  return slice.call(arguments, 1);
}
assert.deepEqual(mapped(1, 2, 3), ["changed", 3]);

function shortened() {
  arguments.length = 2;
  delete arguments[0];
  return slice.call(arguments);
}
assert.deepEqual(Object.entries(shortened(1, 2, 3)), [["1", 2]]);

assert.deepEqual(slice.call({ length: 2, 0: "data", get 1() { return "getter"; } }), ["data", "getter"]);
assert.deepEqual(slice.call(new String("abc"), -2), ["b", "c"]);
