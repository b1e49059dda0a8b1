const orders = [(i) => i >> 2, (i) => -(i >> 2), (i) => -i, (i) => (i * 37) % 11, (i) => i % 40];

for (const length of [2, 3, 16, 31, 32, 33, 49, 100, 257]) {
  for (const order of orders) {
    const sorted = Array.from({ length }, (_, id) => ({ id, rank: order(id) })).sort((a, b) => a.rank - b.rank);
    assert.equal(new Set(sorted).size, length);
    for (let i = 1; i < length; i++) {
      assert((sorted[i - 1].rank - sorted[i].rank || sorted[i - 1].id - sorted[i].id) < 0);
    }
  }
}

// A comparator that contradicts itself loses no element.
let calls = 0;
const shuffled = Array.from({ length: 100 }, (_, i) => i).sort(() => ((calls += 7) % 5) - 2);
assert.equal(new Set(shuffled).size, 100);

assert.deepEqual([1, "1", 1n, "0", 0].sort(), ["0", 0, 1, "1", 1n]);
