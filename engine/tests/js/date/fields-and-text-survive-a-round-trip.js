for (let time = -8.64e15; time <= 8.64e15; time += 43_219_876_543_000) {
  const date = new Date(time);
  const copy = new Date(time % 86400000 + (time % 86400000 < 0 ? 86400000 : 0));
  copy.setUTCFullYear(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate());
  assert.equal(copy.getTime(), time);
  assert.equal(Date.parse(date.toISOString()), time);
  assert.equal(Date.parse(date.toUTCString()), time);
}

const date = new Date(2008, 2, 9, 12, 4, 5);
assert.equal(Date.parse(date.toString()), date.getTime());
