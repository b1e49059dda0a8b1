const regexp = /a/g;
for (let i = 0; i < 3; i++) assert.equal("aba".replace(regexp, "x"), "xbx");

const exec = RegExp.prototype.exec;
RegExp.prototype.exec = () => null;
assert.equal("aba".replace(regexp, "x"), "aba");
assert.equal(regexp.test("a"), false);

RegExp.prototype.exec = exec;
assert.equal("aba".replace(regexp, "x"), "xbx");
