const cells = new Int32Array(new SharedArrayBuffer(8));
assert.equal(Atomics.wait(cells, 0, 1), "not-equal");
assert.equal(Atomics.wait(cells, 0, 0, 1), "timed-out");

const woken = [];
for (const name of ["first", "second", "third"]) {
  Atomics.waitAsync(cells, 1, 0).value.then((outcome) => woken.push(`${name} ${outcome}`));
}
assert.equal(Atomics.notify(cells, 0), 0);
assert.equal(Atomics.notify(new Int32Array(cells.buffer, 4), 0, 2), 2);
Promise.resolve().then(() => assert.deepEqual(woken, ["first ok", "second ok"]));
