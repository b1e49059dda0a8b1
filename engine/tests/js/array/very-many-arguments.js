// More arguments than one step copies.
const many = Array(70_000).fill("item");
[many[0], many[65_536], many[69_999]] = ["first", { boundary: true }, "last"];

function check(actual, before, after, note) {
  const expected = before.concat(many, after);
  assert.equal(actual.length, expected.length, note);
  assert.equal(actual.findIndex((item, index) => item !== expected[index]), -1, note);
}

function edited(array, method, ...first) {
  array[method](...first, ...many);
  return array;
}

check(new Array(...many), [], [], "Array");
check(((_, ...rest) => rest)(0, ...many), [], [], "rest");
check(((...rest) => rest).bind(null, ...many)(1), [], [1], "bind");
check(new Proxy(() => {}, { apply: (_, __, list) => list })(...many), [], [], "Proxy");
check(edited([1, 2], "push"), [1, 2], [], "push");
check(edited([1, 2], "unshift"), [], [1, 2], "unshift");
check(edited([1, 2, 3, 4], "splice", 1, 2), [1], [4], "splice that grows");
check(edited([1].concat(Array(600_000).fill(0), 4), "splice", 1, 600_000), [1], [4], "splice that shrinks");
assert(!(70_000 in edited([, 2], "unshift")), "a hole moves");
