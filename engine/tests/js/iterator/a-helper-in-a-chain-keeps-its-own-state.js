// A helper that feeds another can still be stepped, closed and re-entered by itself.
const numbers = () => [1, 2, 3, 4].values();

let inner = numbers().map((n) => n * 10);
let outer = inner.filter(() => true);
assert.deepEqual([outer.next().value, inner.next().value, outer.next().value], [10, 20, 30]);
inner.return();
assert.deepEqual(outer.next(), { value: undefined, done: true });

inner = numbers().map(() => inner.take(1).next());
assert.throws(TypeError, () => inner.drop(0).next());
assert(inner.next().done);

// A callback's error closes the source.
inner = numbers().map((n) => n);
assert.throws(RangeError, () => inner.forEach(() => "".repeat(-1)));
assert(inner.next().done);

// A replaced `next` is called, and a borrowed one fails only once it is.
inner = numbers().map((n) => n);
const { next } = inner;
inner.next = () => ({ ...next.call(inner), value: "replaced" });
assert.deepEqual(inner.take(2).toArray(), ["replaced", "replaced"]);
outer = Iterator.prototype.map.call({ next }, (n) => n);
assert.throws(TypeError, () => outer.next());
