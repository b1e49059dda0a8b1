// Each function runs hot on one kind of operand, then must give what a fresh copy gives on all the others.
const samples = [0, -0, 1, -3, 2 ** 31 - 1, -(2 ** 31), 1.5, NaN, Infinity, true, false, null, undefined, "", "2"];
const operators = ["+", "-", "*", "/", "%", "&", "|", "<<", ">>>", "<", "<=", ">", ">=", "==", "===", "!=="];

// The wrappers take the general path, which converts them first.
const wrapped = (value) => ({ valueOf: () => value });

for (const operator of operators) {
  const source = `return a ${operator} b`;
  for (const warm of [1, 1.5, "a"]) {
    const hot = new Function("a", "b", source);
    for (let i = 0; i < 1500; i++) hot(warm, warm);
    for (const a of samples) {
      for (const b of samples) {
        const converts = !operator.includes("==");
        const expected = new Function("a", "b", source)(converts ? wrapped(a) : a, b);
        assert.equal(hot(a, b), expected);
      }
    }
  }
}

const isSmall = (x) => x === 1 || x === 2 || (x !== null && x < 0);
assert.deepEqual([1, 2, 3, -1, null, undefined, "1"].map(isSmall), [true, true, false, true, false, false, false]);
assert.deepEqual([true == 1, false == 1, null == 0, undefined == 0, 0 === -0], [true, false, false, false, true]);
