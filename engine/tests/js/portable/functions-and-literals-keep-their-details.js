function* pairs(first, second = 2, ...rest) { yield [first, second, rest] }
assert.deepEqual([pairs.name, pairs.length, ...pairs(1)], ["pairs", 1, [1, 2, []]]);
assert.equal(String(pairs), "function* pairs(first, second = 2, ...rest) { yield [first, second, rest] }");

const key = Symbol("key");
class Shape { static count = 1; [key]() {} get area() { return 0 } }
assert.equal(Shape.prototype[key].name, "[key]");
assert.equal(Object.getOwnPropertyDescriptor(Shape.prototype, "area").get.name, "get area");
assert(String(Shape).startsWith("class Shape {"));

const site = () => ((strings, ...values) => [strings, values])`a${1}\u${2}\n`;
assert.equal(site()[0], site()[0]);
assert.deepEqual([...site()[0], ...site()[0].raw, ...site()[1]], ["a", undefined, "\n", "a", "\\u", "\\n", 1, 2]);

assert.equal(String(2n ** 64n + 18446744073709551616n), "36893488147419103232");
assert.equal(/(?<year>\d{4})/u.exec("in 1999").groups.year, "1999");
assert.equal((function (a) { arguments[0] = 2; return a })(1), 2);

{ function inBlock() {} }
assert.equal(typeof globalThis.inBlock, "function");
