for (const [depth, target] of [[1, 0], [100, 0], [100, 15], [100, 16], [100, 99]]) {
  const chain = Array.from({ length: depth }, () => ({}));
  chain.forEach((link, index) => (link.next = chain[index + 1] ?? chain[target]));
  assert.throws(TypeError, () => JSON.stringify(chain[0]));
}

// Sharing is no cycle.
const shared = {};
let nested = [shared, shared];
for (let i = 0; i < 2000; i++) nested = [nested];
assert.equal(JSON.stringify(nested), "[".repeat(2001) + "{},{}" + "]".repeat(2001));
