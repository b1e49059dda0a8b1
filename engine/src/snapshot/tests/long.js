// Built-ins whose input is long enough for them to pause part-way.
const numbers = JSON.parse(`[${`${" ".repeat(20)}{},`.repeat(800)}7]`);
assert.deepEqual([numbers.length, numbers[800]], [801, 7]);
assert.equal(/(a+)+b|c/.exec(`${"a".repeat(14)}c`).index, 14);
for (let round = 0; round < 20; round++);
"ok";
