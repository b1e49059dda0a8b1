// Enough rounds for a site to take its fastest form, and to become part of a sequence.
const WARM = 3000;

function check(holder, key, use, before, after) {
  for (let i = 0; i < WARM; i++) assert.equal(use(), before);
  const original = Object.getOwnPropertyDescriptor(holder, key);
  Object.defineProperty(holder, key, after);
  const seen = use();
  if (original) Object.defineProperty(holder, key, original);
  else delete holder[key];
  assert.equal(seen, "replaced");
  assert.equal(use(), before);
}
const method = { value: () => "replaced", configurable: true };
const getter = { get: () => "replaced", configurable: true };
const identity = (value) => value;

check(Math, "floor", () => Math.floor(1.5), 1, method);
check(Math, "abs", () => Math.abs(-1), 1, method);
check(Math, "sqrt", () => Math.sqrt(4), 2, method);
check(Math, "min", () => Math.min(1, 2), 1, method);
check(Math, "max", () => Math.max(1, 2), 2, method);
check(Math, "imul", () => Math.imul(2, 3), 6, method);
check(String.prototype, "charCodeAt", () => "a".charCodeAt(0), 97, method);
check(String.prototype, "charAt", () => "a".charAt(0), "a", method);
check(Array.prototype, "push", () => [].push(1), 1, method);
check(Array.prototype, "pop", () => [1].pop(), 1, method);
check(Function.prototype, "call", () => identity.call(null, 1), 1, method);
check(Function.prototype, "apply", () => identity.apply(null, [1]), 1, method);
check(Number.prototype, "toFixed", () => (1).toFixed(), "1", method);
check(Boolean.prototype, "missing", () => true.missing, undefined, getter);
check(String.prototype, "missing", () => "a".missing, undefined, getter);
check(Array.prototype, "-1", () => [1][-1], undefined, getter);

const bytes = new Uint8Array(3);
check(Object.getPrototypeOf(Uint8Array.prototype), "length", () => bytes.length, 3, getter);
check(Uint8Array.prototype, "length", () => bytes.length, 3, getter);

function* ones() {
  for (;;) yield 1;
}
function first(iterable) {
  for (const value of iterable) return value;
}
const generator = ones();
const generators = Object.getPrototypeOf(ones.prototype);
const next = { value: () => ({ value: "replaced" }) };
const iterator = { value: () => ["replaced"].keys().map(() => "replaced") };
check(generators, "next", () => generator.next().value, 1, next);
check(generators, "next", () => first(ones()), 1, next);
check(Array.prototype, Symbol.iterator, () => first([1]), 1, iterator);
check(Array.prototype, Symbol.iterator, () => identity(...[1]), 1, iterator);
check(Set.prototype, Symbol.iterator, () => Array.from(new Set().add(1))[0], 1, iterator);
