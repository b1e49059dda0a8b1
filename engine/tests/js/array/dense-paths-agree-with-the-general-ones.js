// A proxy of an array takes the general path of every method.
let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const pick = (choices) => choices[random(choices.length)];

const value = () => pick([0, -0, 1, 1.5, 0.5 + 0.5, NaN, "a", "a" + random(2), 10, 9, 2n, null, undefined, true]);
const index = () => pick([undefined, NaN, -0.5, 2.5, Infinity, -Infinity, random(60) - 30, random(8), -1]);
const shapes = {
  at: [index], concat: [value, () => [1, , 2]], copyWithin: [index, index, index], fill: [value, index, index],
  includes: [value, index], indexOf: [value, index], join: [value], lastIndexOf: [value, index], pop: [],
  push: [value, value], reverse: [], shift: [], slice: [index, index], sort: [], toReversed: [],
  splice: [index, index, value, value, value, value, value], unshift: [value, value], with: [index, value],
};

const describe = (result) =>
  Array.isArray(result)
    ? Array.from({ length: result.length }, (_, i) => (i in result ? result[i] : "hole"))
    : result;

function outcome(array, name, args) {
  try {
    return describe(array[name](...args));
  } catch (error) {
    return error.name;
  }
}

for (let round = 0; round < 20; round++) {
  const dense = Array.from({ length: random(40) }, value);
  for (let holes = random(4); holes > 0; holes--) delete dense[random(40)];
  const general = new Proxy(dense.slice(), {});
  for (let step = 0; step < 20; step++) {
    const [name, makers] = pick(Object.entries(shapes));
    const args = makers.slice(0, random(makers.length + 1) + random(2)).map((make) => make());
    assert.deepEqual([name, outcome(dense, name, args)], [name, outcome(general, name, args)]);
    assert.deepEqual(describe(dense), describe(general));
  }
}
