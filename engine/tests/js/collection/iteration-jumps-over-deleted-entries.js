const set = new Set(Array.from({ length: 400 }, (_, index) => index));
const model = [...set];
for (let step = 0; step < 600; step++) {
  const [key] = model.splice(step % 7 ? 1 : (step * 31) % model.length, 1);
  set.delete(key);
  if (step % 2) model.push(1000 + step), set.add(1000 + step);
  const [first, second] = set;
  assert.deepEqual([first, second], model.slice(0, 2));
  if (step % 50 === 0) assert.deepEqual([...new Set(set)], model);
}
assert.deepEqual([...set], model);
