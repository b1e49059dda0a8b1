let seed = 20240229;
function below(limit) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * limit);
}
const pick = (choices) => choices[below(choices.length)];
const several = (limit, make) => Array.from({ length: below(limit) }, make);

function randomString() {
  const ceiling = pick([0x30, 0x80, 0x100, 0x10000]);
  const unit = () => pick([below(ceiling), 0x61, 0x62, ceiling > 0x100 ? 0xd800 + below(0x800) : 0x5c]);
  return String.fromCharCode(...several(20, unit));
}

function randomNumber() {
  const [double] = new Float64Array(Uint32Array.of(below(2 ** 32), below(2 ** 32)).buffer);
  return pick([Number.isFinite(double) ? double : 0, below(2 ** 32) - 2 ** 31, below(1000) / 8, below(10)]);
}

const randomKey = () => pick(["a", "b", "c", "__proto__", "", String(below(3)), "4294967295", randomString()]);

function randomValue(depth) {
  const nested = () => randomValue(depth - 1);
  return pick([
    randomString,
    randomNumber,
    () => pick([true, false, null]),
    ...(depth > 0 ? [() => several(5, nested), () => Object.fromEntries(several(6, () => [randomKey(), nested()]))] : []),
  ])();
}

const asWritten = (key, value, { source }) => (source === undefined ? value : JSON.rawJSON(source));

for (let round = 0; round < 150; round++) {
  const value = [randomValue(3), randomValue(3)];
  const gap = pick([undefined, 2, "\t"]);
  const text = JSON.stringify(value, null, gap);
  assert(text.isWellFormed());
  assert.deepEqual(JSON.parse(text), value);
  assert.equal(JSON.stringify(JSON.parse(text), null, gap), text);
  assert.equal(JSON.stringify(value, (key, member) => member, gap), text);
  assert.equal(JSON.stringify(JSON.parse(text, asWritten), null, gap), text);
  assert.throws(SyntaxError, () => JSON.parse(text.slice(0, below(text.length))));
}
