function* count() {
  for (let n = 1; ; n++) yield n;
}
const trap = { get: () => assert(false), set: () => assert(false), configurable: true };
Object.defineProperty(Array.prototype, 1, trap);
Object.defineProperty(Object.prototype, "mode", trap);
const rows = Iterator.zip([count().windows(2), count().flatMap((n) => count().take(n))]).take(3).toArray();
delete Array.prototype[1];
delete Object.prototype.mode;

assert.deepEqual(rows, [[[1, 2], 1], [[2, 3], 1], [[3, 4], 2]]);
