// The assertions of the scripts under js/. They keep working in a test that alters the built-ins.
var assert = (() => {
  const { is, keys, getPrototypeOf, hasOwn } = Object;
  const { stringify } = JSON;
  const { isArray } = Array;

  function show(value) {
    if (is(value, -0)) return "-0";
    try {
      return typeof value === "string" || typeof value === "object" ? stringify(value) : String(value);
    } catch {
      return `<${typeof value}>`;
    }
  }

  function fail(problem, note) {
    throw new Error(note === undefined ? problem : `${note}: ${problem}`);
  }

  // Compares prototypes, own enumerable properties and the lengths of arrays.
  function alike(left, right) {
    if (is(left, right)) return true;
    if (typeof left !== "object" || typeof right !== "object" || left === null || right === null) return false;
    if (getPrototypeOf(left) !== getPrototypeOf(right)) return false;
    if (isArray(left) && left.length !== right.length) return false;
    const names = keys(left);
    if (names.length !== keys(right).length) return false;
    for (let index = 0; index < names.length; index++) {
      if (!hasOwn(right, names[index]) || !alike(left[names[index]], right[names[index]])) return false;
    }
    return true;
  }

  function assert(condition, note) {
    if (!condition) fail("the assertion failed", note);
  }

  assert.equal = (actual, expected, note) => {
    if (!is(actual, expected)) fail(`expected ${show(expected)}, found ${show(actual)}`, note);
  };

  assert.deepEqual = (actual, expected, note) => {
    if (!alike(actual, expected)) fail(`expected ${show(expected)}, found ${show(actual)}`, note);
  };

  // `message` is the error's whole message, or a pattern in it.
  assert.throws = (Type, action, message) => {
    try {
      action();
    } catch (error) {
      if (!(error instanceof Type)) fail(`expected a ${Type.name}, found ${String(error)}`);
      if (typeof message === "string") assert.equal(error.message, message);
      else if (message !== undefined) assert(message.test(error.message), `${error.message} against ${message}`);
      return error;
    }
    fail(`expected a ${Type.name}, but nothing was thrown`);
  };

  return assert;
})();
