function keysOf(object, visit = () => {}) {
  const keys = [];
  for (const key in object) {
    keys.push(key);
    visit();
  }
  return keys;
}

for (const padding of [0, 10]) {
  const top = { a: 1, b: 1, c: 1, length: 1 };
  let parent = top;
  for (let i = 0; i < padding; i++) parent = Object.create(parent);
  const child = Object.create(parent, { b: { value: 2 }, c: { value: 2, enumerable: true } });

  assert.deepEqual(keysOf(child), ["c", "a", "length"]);
  assert.deepEqual(keysOf(Object.setPrototypeOf([], parent)), ["a", "b", "c"]);
  assert.deepEqual(keysOf(child, () => delete top.a), ["c", "length"]);
}
