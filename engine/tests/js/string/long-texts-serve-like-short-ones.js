const long = "a".repeat(70_000);

// A result that needs 16 bits only after a long start.
const late = long + "\u0100b";
assert.equal([long, "\u0100", "b"].join(""), late);
assert.equal(JSON.parse(`"${long}\\u0100b"`), late);
assert.equal(JSON.parse(`{"${long}\\u0100b": 1}`)[late], 1);
assert.equal(Function(`/*${long}*/a`, "return a + '\u0100'")("b"), "b\u0100");

// Equal texts of either width are one key.
const same = ("\u0100" + long).slice(1);
const map = new Map([[long, 1], [same, 2], [long + "b", 3]]);
assert.equal([...map.values()].join(), "2,3");
assert.equal(map.keys().next().value, long);
assert.equal({ [long]: 1 }[same], 1);
assert.equal(Symbol.for(long), Symbol.for(same));

assert.equal(new Error(long).stack.indexOf("\n"), "Error: ".length + long.length);
