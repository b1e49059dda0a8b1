let outcome;
Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1).value.then((result) => (outcome = result));
(async () => {
  while (outcome === undefined) await null;
  assert.equal(outcome, "timed-out");
})();
