function names(error, count) {
  const frames = error.stack.split("\n").slice(1, 1 + count);
  return frames.map((frame) => frame.replace(/^    at | \(.*$/g, ""));
}

function* errors() {
  for (;;) {
    try {
      yield new Error();
    } catch {}
  }
}
const generator = errors();
const step = (method) => generator[method]().value;
for (const method of ["next", "next", "next", "throw", "next"]) {
  assert.deepEqual(names(step(method), 3), ["errors", `errors.${method}`, "step"]);
}
assert.equal(step("next").stack.split("\n")[2], "    at errors.next (<anonymous>)");

function first() {
  for (const error of errors()) return error;
}
assert.deepEqual(names(first(), 3), ["errors", "errors.next", "first"]);

// A generator that `throw` has resumed is running like any other.
const reentrant = (function* () {
  const again = () => reentrant.next();
  try {
    yield;
  } catch {
    for (let round = 0; round < 3; round++) assert.throws(TypeError, again, "Generator is already running");
  }
})();
reentrant.next();
reentrant.throw();

assert.deepEqual(names(assert.throws(TypeError, () => new Map([1])), 1), ["new Map"]);

async function fails() {
  await null;
  return new Error();
}
// They are counted, since awaiting them would add to their traces.
let finished = 0;
for (const combine of ["all", "allSettled", "any", "race"]) {
  (async function waits() {
    const outcome = [await Promise[combine]([fails()])].flat()[0];
    const between = combine === "race" ? [] : [`async Promise.${combine}`];
    assert.deepEqual(names(outcome.value ?? outcome, 9), ["fails", ...between, "async waits"]);
    finished++;
  })();
}

(async function waits() {
  const [, error] = await Promise.all([0, fails()]);
  assert.equal(error.stack.split("\n")[2], "    at async Promise.all (index 1)");

  async function* inner() {
    yield await fails();
  }
  async function* outer() {
    yield* inner();
  }
  for await (const error of outer()) {
    assert.deepEqual(names(error, 9), ["fails", "async inner", "async outer", "async waits"]);
  }

  const handler = () => new Error();
  assert.deepEqual(names(await Promise.resolve().then(handler), 9), ["handler", "async waits"]);

  Error.prepareStackTrace = (_, sites) => sites.map((site) => [site.isPromiseAll(), site.getPromiseIndex()]);
  const { stack } = (await Promise.all([0, 1, Promise.any([fails()])]))[2];
  assert.deepEqual(stack, [[false, null], [false, 0], [true, 2], [false, null]]);
  assert.equal(finished, 4);
})();
