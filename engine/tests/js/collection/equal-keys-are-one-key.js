const half = 0.5;
const long = "x".repeat(100);
const pairs = [
  [1, half + half],
  [0, -0],
  [NaN, new Float64Array(new BigInt64Array([-1n]).buffer)[0]],
  [2 ** 31, 2 ** 30 * 2],
  [2n ** 80n, 4n ** 40n],
  ["x".repeat(200), long + long],
  [long, ("→" + long).slice(1)],
];
for (const [one, other] of pairs) {
  assert.equal(new Map([[one, "found"]]).get(other), "found");
  assert.equal(new Set([one, other]).size, 1);
}
assert.equal(new Set([1, "1", 1n, -1n, true]).size, 5);
