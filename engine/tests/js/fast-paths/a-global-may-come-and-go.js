// A site stops caching a global that keeps moving, and must start again once it stays.
function read() {
  return typeof passing === "undefined" ? "absent" : passing;
}
function write(value) {
  passing = value;
}
for (let round = 0; round < 200; round++) {
  assert.equal(read(), "absent");
  globalThis.passing = round;
  for (let again = 0; again < round % 4; again++) {
    assert.equal(read(), round + again);
    write(round + again + 1);
  }
  delete globalThis.passing;
}

// A cache of an inherited key with the same name still sees its prototype change.
const prototype = {};
const heir = Object.create(prototype);
const inherited = () => heir.passing;
globalThis.passing = 1;
assert.equal(read(), 1);
assert.equal(inherited(), undefined);
delete globalThis.passing;
assert.equal(inherited(), undefined);
prototype.passing = 2;
assert.equal(inherited(), 2);
