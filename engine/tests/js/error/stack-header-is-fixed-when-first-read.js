const header = (error) => error.stack.split("\n")[0];

const changed = new TypeError("first");
changed.message = "second";
assert.equal(header(changed), "TypeError: second");
changed.message = "third";
assert.equal(header(changed), "TypeError: second");

class Named extends Error {
  get name() {
    return "Computed";
  }
}
assert.equal(header(new Named("text")), "Computed: text");

class Broken extends Error {
  get name() {
    throw 1;
  }
}
assert.equal(header(new Broken("text")), "<error>: text");

assert.throws(TypeError, () => Error.captureStackTrace(Object.freeze({})));
assert.throws(TypeError, () => Error.captureStackTrace(1));
