const source = "typeof name === 'number' ? name : this === undefined";
const inScope = (name) => eval(source);
function inOtherScope(other, name) {
  return eval(source);
}
function inStrictCode() {
  "use strict";
  return eval(source);
}
const site = (strings) => strings;

for (let round = 0; round < 3; round++) {
  assert.deepEqual([inScope(round), inOtherScope(0, 7), inStrictCode(), (0, eval)(source)], [round, 7, true, false]);
  assert(eval("site`a`") !== eval("site`a`"));
  assert(Function("return 1") !== Function("return 1"));

  // The two make the same text, but only one splits it between valid parts.
  assert.equal(Function("a/*\n) {\n*/", "return 1")(), 1);
  assert.throws(SyntaxError, () => Function("a/*", "*/\n) {\nreturn 1"));
}

const first = () => eval("new Error().stack");
const second = () => (0, eval)("new Error().stack");
assert(first().includes("eval at first") && second().includes("eval at second"));
assert((0, eval)("new Error().stack").includes("eval at <anonymous>"));
