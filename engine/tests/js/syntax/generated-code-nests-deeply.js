// Each is as deep as node can run, or deeper.
const object = { method() { return this } };

function value(depth, open, middle, close) {
  const nested = open.repeat(depth) + middle + close.repeat(depth);
  const isStatement = middle.endsWith(";");
  return Function("o", "add", `var n = 0, x; ${isStatement ? "" : "return"} ${nested}`)(object, (a, b) => a + b);
}

assert.equal(value(3000, "add(", "0", ", 1)"), 3000);
assert.equal(value(3000, "1 + (", "0", ")"), 3000);
assert.equal(value(3000, "[", "7", "][0]"), 7);
assert.equal(value(3000, "[0][", "0", "]"), 0);
assert.equal(value(3000, "{ a: ", "7", "}.a"), 7);
assert.equal(value(3000, "`${", "7", "}`"), "7");
assert.equal(value(1500, "(() => ", "7", ")()"), 7);
assert.equal(value(13_000, "!", "7", ""), true);
assert.equal(value(4000, "x = ", "7", ""), 7);
assert.equal(value(3000, "", "o", ".method()"), object);
assert.equal(value(3000, "{ let a = n++;", "return n;", "}"), 3000);
assert.equal(value(2000, "try { n++;", "throw 0;", "} catch { return n }"), 2000);
assert.equal(value(2000, "try {", "return 7;", "} finally { n++ }"), 7);
assert.equal(value(6000, "if (++n) ", "return n;", ""), 6000);

const branches = Array.from({ length: 30_000 }, (_, index) => `x === ${index} ? (x ? ${-index} : "zero") :`);
const choose = Function("x", `return ${branches.join(" ")} "none"`);
assert.deepEqual([0, 1, 17, 12_345, 29_999, 30_000].map((x) => choose(x)), ["zero", -1, -17, -12_345, -29_999, "none"]);

assert.throws(SyntaxError, () => value(5001, "[", "", "]"), "Brackets nest more than 5000 deep");
