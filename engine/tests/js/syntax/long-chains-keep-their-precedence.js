// A long chain is parsed in pieces. It must mean what it does with every operation in parentheses.
const levels = ["||", "&&", "|", "^", "&", "== !== ===", "< >=", "<< >>>", "+ -", "* %"].map((level) => level.split(" "));
const operands = ["3", "-7", "+n", "!n", "o.p", "o['p']", "(n + 1)", "f(n, 2)", "`${n * 2}`", "typeof n", "n++", "++n", "[n]"];

let seed = 1;
const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const pick = (list) => list[below(list.length)];

// The same expression without and with parentheses. One chain of level `long` is long.
function expression(level, long) {
  if (level === levels.length) return Array(2).fill(pick(operands));
  let [bare, grouped] = expression(level + 1, long);
  const count = level === long ? 70 + below(30) : Number(below(12) === 0);
  for (let step = 0; step < count; step++) {
    const operator = pick(levels[level]);
    const next = expression(level + 1, -1);
    bare += `${pick([" ", "\n"])}${operator} ${next[0]}`;
    grouped = `(${grouped} ${operator} ${next[1]})`;
  }
  return [bare, grouped];
}

const run = (text) => Function("n", "o", "f", `let r; if (n) r = ${text}\n return [r, n]`)(5, { p: 2 }, Math.max);
for (let long = 0; long < levels.length; long++) {
  const [bare, grouped] = expression(0, long);
  assert.deepEqual(run(bare), run(grouped), bare);
}

const ones = "+ 1 ".repeat(100);
assert.equal(eval(`if (true) ${ones}`), 100);
assert.equal(eval(`0 ${ones}\n 5 ${ones}`), 105);
assert.equal(eval(`0 ${ones} ? 1 ${ones} : 0`), 101);
assert.equal(eval(`0 ${ones} + 2 ** 3 ${ones}`), 208);
assert.equal(eval(`${"null ?? ".repeat(100)} 0 ${ones} ?? 1`), 100);
assert.equal(eval(`${"1 && 0 || ".repeat(100)} 1 && 2 || 3`), 2);

for (const middle of ["+ * 2", "+ 2 3", "+ a = 1", "+ () => 1", "+ -2 ** 2", "+ ...a", "+ { a = 1 }"]) {
  assert.throws(SyntaxError, () => Function(`0 ${ones} ${middle} ${ones}`));
}
assert.throws(SyntaxError, () => Function(`${"a ?? ".repeat(100)} b && ${"a ?? ".repeat(100)} c`));

// A long chain of conditionals, whose tests and branches are of every kind, is the same with and without parentheses.
{
  const tests = ["x == N", "x == N || x == -1", "N in { [x]: 0 }", "y = x == N", "(x ?? 0) - N == 0", "!(x != N)"];
  const values = ["N", "y = N", "x ? N : -1", "() => N", `0${" + N".repeat(40)}`, `${"x < 0 ? 0 : ".repeat(20)}N`];
  for (const period of [1, 2, 7, 13]) {
    const pick = (list, index) => list[Math.floor(index / period) % list.length].replaceAll("N", index);
    const links = Array.from({ length: 80 }, (_, index) => `${pick(tests, index)} ? ${pick(values, index + 3)} :`);
    const plain = Function("x", `var y; return [${links.join(" ")} -2, y]`);
    const grouped = Function("x", `var y; return [${links.join(" (")} -2${")".repeat(79)}, y]`);
    for (let x = 0; x <= 80; x++) assert.equal(String(plain(x)), String(grouped(x)));
  }
}
