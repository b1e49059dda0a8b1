// Halfway between 2^53 and the next double, so that any later digit decides.
const tie = "9007199254740993";
const zeros = (count) => "0".repeat(count);
const wide = (text) => ("\u0100" + text).slice(1);

for (const count of [1080, 1081, 1082, 1083, 1084, 1098, 1099, 1100, 70_000]) {
  for (const [text, value] of [
    [`${tie}.${zeros(count)}`, 2 ** 53],
    [`${tie}.${zeros(count)}1`, 2 ** 53 + 2],
    [`${tie}${zeros(count)}e-${count}`, 2 ** 53],
    [`${tie}${zeros(count)}1e-${count + 1}`, 2 ** 53 + 2],
    [`-0.${zeros(count)}25E+${count + 1}`, -2.5],
    [`1e${zeros(count)}2`, 100],
    [`1e-${"9".repeat(count)}`, 0],
    [`-0.${zeros(count)}`, -0],
    ["9".repeat(count), Infinity],
  ]) {
    for (const form of [text, wide(text)]) {
      assert.equal(Number(form), value);
      assert.equal(parseFloat(form + "e+"), value);
      assert.equal(JSON.parse(form), value);
      assert.equal(Number(form + "e"), NaN);
    }
  }
  const blanks = " ".repeat(count);
  assert.equal(Number(`${blanks}${zeros(count)}12.${blanks}`), 12);
  assert.equal(Number(`0b${zeros(count)}11`), 3);
  assert.equal(Number(`0b1${zeros(count)}`), Infinity);
  assert.equal(Number(`0b1${zeros(count)}2`), NaN);
  assert.equal(parseInt(`${blanks}-${zeros(count)}z!`, 36), -35);
  assert.equal(BigInt(wide(`${blanks}-${zeros(count)}12${blanks}`)), -12n);
}
