// Operands this long are multiplied, divided and converted in steps.
const PRIME = 1000000007n;

function powerModPrime(base, exponent) {
  let result = 1n;
  for (; exponent > 0n; exponent >>= 1n, base = (base * base) % PRIME) {
    if (exponent & 1n) result = (result * base) % PRIME;
  }
  return result;
}

const long = 7n ** 300001n;
assert.equal(long % PRIME, powerModPrime(7n, 300001n));
assert((-7n) ** 300001n === -long);

const allOnes = (1n << 400000n) - 1n;
for (const other of [3n ** 100n, 3n ** 90000n, 3n ** 500000n, 10n ** 100000n, allOnes]) {
  const product = long * other;
  assert.equal(product % PRIME, ((long % PRIME) * (other % PRIME)) % PRIME);
  for (const remainder of [0n, 1n, other - 1n]) {
    assert((product + remainder) / other === long);
    assert((-product - remainder) % other === -remainder);
  }
  assert(product / -other === -long);
}

assert((10n ** 70000n).toString() === "1" + "0".repeat(70000));
assert((1n - 10n ** 65536n).toString() === "-" + "9".repeat(65536));
assert(allOnes.toString(16) === "f".repeat(100000));
assert(BigInt("0".repeat(50000) + long) === long);
assert(BigInt("0b" + long.toString(2)) === long);
assert.throws(SyntaxError, () => BigInt("1".repeat(50000) + "_1"));
assert.throws(RangeError, () => 3n ** 4000000000n, "Maximum BigInt size exceeded");
