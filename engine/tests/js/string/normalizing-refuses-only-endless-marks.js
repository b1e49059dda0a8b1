const marks = "\u0301\u0316".repeat(2 ** 16 + 1);
assert.throws(RangeError, () => `a${marks}`.normalize(), /more than 131072 combining marks in a row/);
assert.equal("\u20ac".repeat(2 ** 17 + 9).normalize("NFD").length, 2 ** 17 + 9);
assert.equal("a\u0301\u0316".normalize(), "\u00e1\u0316");
