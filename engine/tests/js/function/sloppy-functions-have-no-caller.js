const sloppy = Function("");
assert.equal(sloppy.caller, undefined);
assert.equal(sloppy.arguments, undefined);

for (const restricted of [Function("'use strict'"), () => {}, class {}, sloppy.bind(), Math.abs]) {
  assert.throws(TypeError, () => restricted.caller);
}
