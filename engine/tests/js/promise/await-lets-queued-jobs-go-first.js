// An `await` with nothing queued before it goes straight on. Anything queued must still run first.
const log = [];
(async () => {
  await 0;
  log.push(await 1, await Promise.resolve(2));
  Promise.resolve().then(() => log.push("queued"));
  log.push(await 3);
  try {
    await Promise.reject(4);
  } catch (reason) {
    log.push(reason);
  }

  // Its first `await` returns to its caller, although nothing is queued.
  const callee = (async () => log.push(await "callee"))();
  log.push("caller");
  await callee;

  // So does that of a generator which `next` has resumed.
  const generator = (async function* () {
    yield await 0;
    log.push(await "generator");
  })();
  await generator.next();
  const finished = generator.next();
  log.push("resumer");
  await finished;
  assert.deepEqual(log, [1, 2, "queued", 3, 4, "caller", "callee", "resumer", "generator"]);
})();
