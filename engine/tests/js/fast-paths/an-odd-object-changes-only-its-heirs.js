const isInstance = (value, Type) => value instanceof Type;
function fill(array) {
  for (let i = 0; i < 3; i++) array[i] = i;
  array.push(3);
  return array;
}
class Plain {}
class Heir extends Plain {}
function check() {
  for (let i = 0; i < 1500; i++) assert(isInstance(new Heir(), Heir) && !isInstance(new Plain(), Heir) && fill([]).length === 4);
}
check();

const stored = [];
class Logged extends Array {}
Object.defineProperty(Logged.prototype, 1, { set: value => stored.push(value) });
assert.deepEqual(Object.keys(fill(new Logged())), ["0", "2", "3"]);
assert.deepEqual(stored, [1]);
check();

class Even {
  static [Symbol.hasInstance] = value => value % 2 === 0;
}
class Derived extends Even {}
assert(isInstance(2, Even) && isInstance(2, Derived) && !isInstance(new Derived(), Derived));
check();

const disguised = new Proxy({}, { getPrototypeOf: () => Heir.prototype });
assert(isInstance(disguised, Plain) && isInstance(Object.create(disguised), Plain));
Object.setPrototypeOf(Plain, new Proxy(function () {}, { get: (_, key) => (key === Symbol.hasInstance ? () => true : undefined) }));
assert(isInstance(1, Heir));
