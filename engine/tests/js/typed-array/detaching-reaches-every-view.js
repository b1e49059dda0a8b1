function total(view) {
  let sum = 0;
  for (let i = 0; i < 8; i++) sum += view[i] ?? 0;
  return sum + view.length;
}
function store(view) {
  for (let i = 0; i < 8; i++) view[i] = 1;
}
const viewsOf = buffer => [new Uint8Array(buffer), new Uint8Array(buffer, 8), new Uint8Array(buffer).subarray(4, 12)];
const bystanders = viewsOf(new ArrayBuffer(16));

for (let round = 0; round < 60; round++) {
  const buffer = new ArrayBuffer(16);
  const views = viewsOf(buffer).slice(0, 1 + (round % 3));
  if (round % 4 === 0) gc();
  [...views, ...bystanders].forEach(store);
  assert.deepEqual(views.map(total), [24, 16, 16].slice(0, views.length));
  if (round % 5 === 0) gc();
  const moved = new Uint8Array(buffer.transfer()).fill(0);
  views.forEach(store);
  assert(views.every(view => total(view) === 0));
  assert.equal(total(moved), 16);
  assert.deepEqual(bystanders.map(total), [24, 16, 16]);
}
