// The model is the specification's: a list that only grows, in which a deleted key leaves a gap.
let seed = 7;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

const GAP = Symbol();
const map = new Map();
const model = [];
const readers = [0, 1, 2].map(() => ({ iterator: map.keys(), position: 0 }));

function read(reader) {
  while (model[reader.position] === GAP) reader.position++;
  const { value, done } = reader.iterator.next();
  assert.equal(done, reader.position === model.length);
  if (done) Object.assign(reader, { iterator: map.keys(), position: 0 });
  else assert.equal(value, model[reader.position++]);
}

for (let step = 0; step < 3000; step++) {
  const key = random(2) ? random(40) : "key" + random(40);
  const position = model.indexOf(key);
  const isGrowing = step % 600 < 300;
  if (random(10) < (isGrowing ? 7 : 1)) {
    map.set(key, step);
    if (position < 0) model.push(key);
  } else {
    assert.equal(map.delete(key), position >= 0);
    if (position >= 0) model[position] = GAP;
  }
  if (step % 1100 === 1099) {
    map.clear();
    model.fill(GAP);
  }
  // The last reader is so slow that the table is rebuilt several times between its steps.
  readers.forEach((reader, i) => step % [2, 15, 170][i] === 0 && read(reader));
}
assert.deepEqual([...map.keys()], model.filter((key) => key !== GAP));
