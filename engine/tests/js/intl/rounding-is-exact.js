// Each mode and increment, against the same rounding in BigInt arithmetic, on seeded numbers of thousandths.
let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const expands = {
  ceil: (isNegative) => !isNegative,
  floor: (isNegative) => isNegative,
  expand: () => true,
  trunc: () => false,
  halfCeil: (isNegative, pastHalf) => (pastHalf ? pastHalf > 0 : !isNegative),
  halfFloor: (isNegative, pastHalf) => (pastHalf ? pastHalf > 0 : isNegative),
  halfExpand: (_, pastHalf) => pastHalf >= 0,
  halfTrunc: (_, pastHalf) => pastHalf > 0,
  halfEven: (_, pastHalf, steps) => (pastHalf ? pastHalf > 0 : steps % 2n === 1n),
};
for (const [roundingMode, expand] of Object.entries(expands)) {
  for (const roundingIncrement of [1, 5, 25, 2000, 5000]) {
    const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1, useGrouping: false };
    const { format } = new Intl.NumberFormat("en", { roundingMode, roundingIncrement, ...digits });
    const step = BigInt(roundingIncrement) * 100n;
    for (let round = 0; round < 12; round++) {
      const near = [0n, 10n ** 8n - step, 10n ** 30n - step, BigInt(random(1e6)) * step][random(4)];
      const size = near + [0n, 1n, step / 2n, step / 2n + 1n, step - 1n][random(5)];
      const [sign, rest] = [random(2) ? "-" : "", size % step];
      const steps = size / step + BigInt(rest > 0n && expand(sign === "-", 2n * rest - step, size / step));
      const tenths = (steps * step) / 100n;
      assert.equal(format(`${sign}${size}e-3`), `${sign}${tenths / 10n}.${tenths % 10n}`);
    }
  }
}
assert.equal((10n ** 39999n).toLocaleString("en"), "1" + ",000".repeat(13333));
