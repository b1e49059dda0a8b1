(function (first, second, missing) {
  arguments[0] = "through arguments";
  second = "through the name";
  arguments[2] = "past the count";
  assert.deepEqual([first, arguments[1], missing], ["through arguments", "through the name", undefined]);
})(1, 2);

// The alias outlives the call, and a suspension.
const [aliases, read] = (function (value) { return [arguments, () => value]; })(1);
gc();
aliases[0] = 2;
assert.equal(read(), 2);

const generator = (function* (value) {
  yield arguments;
  return value;
})(1);
generator.next().value[0] = 3;
assert.equal(generator.next().value, 3);

for (const sever of [(list) => delete list[0], Object.freeze]) {
  (function (value) {
    sever(arguments);
    value = 2;
    assert(arguments[0] !== 2);
  })(1);
}

const unaliased = [
  function (value) { "use strict"; arguments[0] = 2; return value; },
  function (value, other = 0) { arguments[0] = 2; return value; },
];
for (const keeps of unaliased) assert.equal(keeps(1), 1);
