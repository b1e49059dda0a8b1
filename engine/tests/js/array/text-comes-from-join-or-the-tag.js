assert.equal(String([1, [2, 3]]), "1,2,3");
assert.equal(Array.prototype.toString.call({ [Symbol.toStringTag]: "Joinless" }), "[object Joinless]");
assert.equal([{ toLocaleString: (...given) => given.length }].toLocaleString("en-US"), "2");
