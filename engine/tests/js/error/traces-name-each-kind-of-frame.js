// The names in the first `count` frames.
function names(error, count) {
  const frames = error.stack.split("\n").slice(1, 1 + count);
  return frames.map((frame) => frame.replace(/^    at | \(.*$/g, ""));
}

class Account {
  constructor() {
    this.error = new Error();
  }
  static open() {
    return [0].map(function build() {
      return new Account().error;
    })[0];
  }
}
assert.deepEqual(names(Account.open(), 4), ["new Account", "build", "Array.map", "Account.open"]);

class QuotaError extends RangeError {}
const refuse = () => new QuotaError("full");
assert.deepEqual(names(refuse(), 1), ["refuse"]);

let seen;
Math.abs({ valueOf: () => void (seen = new Error()) });
assert.deepEqual(names(seen, 2), ["Object.valueOf", "Math.abs"]);

function evaluate() {
  return (0, eval)("eval('\\n new Error')");
}
const origin = /^    at eval \(eval at <anonymous> \(eval at evaluate \(.+:28:\d+\)\), <anonymous>:2:2\)$/;
assert(origin.test(evaluate().stack.split("\n")[1]));

function descend(depth) {
  "use strict";
  return depth === 0 ? new Error() : descend(depth - 1);
}
assert.deepEqual(names(descend(1), 2), ["descend", "descend"]);
assert.deepEqual(names(descend(1000), 3), ["descend", "<tail calls>", "descend"]);
