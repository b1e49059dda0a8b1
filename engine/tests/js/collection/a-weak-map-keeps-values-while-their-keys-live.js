const outer = new WeakMap();
const root = {};

// Each key is reached only through the entry before it, and half of the maps only as values.
function build() {
  let next = { key: null };
  for (let i = 0; i < 100; i++) {
    const key = i % 3 ? {} : Symbol();
    const map = i % 2 ? outer : new WeakMap();
    map.set(key, next);
    next = { key, map };
  }
  outer.set(root, next);
}
gc();
build();
gc();

let count = 0;
for (let link = outer.get(root); link.key !== null; link = link.map.get(link.key)) count++;
assert.equal(count, 100);
