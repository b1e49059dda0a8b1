const built = (text) => [...text].join("");
const list = ["ab", 1n, built("cd"), "x".repeat(30) + built("yz"), built("ab"), 10n ** 30n, "cd"];

assert.equal([built("ab"), "cd", "x".repeat(30) + "yz", "ef", 10n ** 30n, 2n].map((it) => list.indexOf(it)).join(), "0,2,3,-1,5,-1");
assert.equal(["ab", built("cd"), "ef", 1n].map((it) => list.lastIndexOf(it)).join(), "4,6,-1,1");
assert.equal(list.indexOf("ab", 1), 4);
assert.equal(list.lastIndexOf("cd", 5), 2);
assert.equal(list.includes("1"), false);
