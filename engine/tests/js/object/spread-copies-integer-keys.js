const symbol = Symbol();
const source = { b: 1, 900000: "far", 0: "zero", [symbol]: 2, 2: "two", a: 3, 5000: "near" };
Object.defineProperty(source, 7000, { value: "hidden" });

const copy = { z: 0, 2: "old", ...source };
assert.deepEqual(Reflect.ownKeys(copy), ["0", "2", "5000", "900000", "z", "b", "a", symbol]);
assert.deepEqual(Object.values(copy), ["zero", "two", "near", "far", 0, 1, 3]);

const { 0: first, ["5000"]: near, b, ...rest } = source;
assert.deepEqual(Object.keys(rest), ["2", "900000", "a"]);

const thawed = { ...Object.freeze({ 0: "a", 1: "b" }) };
assert.deepEqual(Object.getOwnPropertyDescriptor(thawed, 1), {
  value: "b",
  writable: true,
  enumerable: true,
  configurable: true,
});

// Getters run in the order of the keys, and see each other's changes.
const shrinking = {
  get 9000() {
    assert(false);
  },
  get 1() {
    return delete this[9000];
  },
};
assert.deepEqual({ ...shrinking }, { 1: true });
