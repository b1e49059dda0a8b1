// Each route has the engine call `f` once, in its own way.
var routes = (() => {
  const iterable = (methods) => ({ [Symbol.iterator]: () => ({ next: () => ({ done: true }), ...methods }) });
  const stepping = (f) => iterable({ next: () => (f(), { done: true }) });
  const number = (f) => ({ valueOf: () => (f(), 1) });
  const text = (f) => ({ toString: () => (f(), "key") });
  const accessor = (key, f) => Object.defineProperty({}, key, { get: f, set: f, enumerable: true });
  const trap = (name, f) => new Proxy(function () {}, { [name]: (...rest) => (f(), Reflect[name](...rest)) });

  const routes = {
    plain: (f) => f(),
    method: (f) => ({ f }).f(),
    optional: (f) => f?.(),
    spread: (f) => f(...[1, 2]),
    tag: (f) => f`text`,
    call: (f) => f.call(null),
    apply: (f) => f.apply(null, [1]),
    "apply to an array-like": (f) => (() => {}).apply(null, accessor("length", f)),
    bound: (f) => f.bind(null, 1)(),
    "Reflect.apply": (f) => Reflect.apply(f, null, []),
    "Reflect.construct": (f) => Reflect.construct(function () { f(); }, []),
    "Reflect.get": (f) => Reflect.get(accessor("key", f), "key"),
    "Reflect.set": (f) => Reflect.set(accessor("key", f), "key", 1),
    constructor: (f) => new (class extends (class { constructor() { f(); } }) {})(),
    field: (f) => new (class { field = f(); })(),
    "static block": (f) => class { static { f(); } },
    "default parameter": (f) => ((value = f()) => value)(),
    "direct eval": (f) => eval("f()"),
    getter: (f) => accessor("key", f).key,
    setter: (f) => (accessor("key", f).key = 1),
    "indexed getter": (f) => accessor(0, f)[0],
    "super getter": (f) => ({ __proto__: accessor("key", f), read() { return super.key; } }).read(),
    "private getter": (f) => new (class { get #key() { return f(); } field = this.#key; })(),
    with: (f) => { with (accessor("key", f)) key; },
    "object spread": (f) => ({ ...accessor("key", f) }),
    "object rest": (f) => { const { ...rest } = accessor("key", f); },
    addition: (f) => number(f) + 1,
    multiplication: (f) => 2 * number(f),
    negation: (f) => -number(f),
    increment: (f) => { let value = number(f); value++; },
    comparison: (f) => (number(f) < 1 ? 1 : 2),
    "loose equality": (f) => number(f) == 1,
    template: (f) => `${text(f)}`,
    "computed key": (f) => ({})[text(f)],
    toPrimitive: (f) => +{ [Symbol.toPrimitive]: () => (f(), 1) },
    String: (f) => String(text(f)),
    Number: (f) => Number(number(f)),
    hasInstance: (f) => 1 instanceof { [Symbol.hasInstance]: f },
    "for-of": (f) => { for (const _ of stepping(f)); },
    "array spread": (f) => [...stepping(f)],
    "array pattern": (f) => { const [_] = stepping(f); },
    "iterator close": (f) => { const [] = iterable({ return: () => (f(), {}) }); },
    using: (f) => { using _ = { [Symbol.dispose]: f }; },
    generator: (f) => (function* () { yield f(); })().next(),
    "generator in for-of": (f) => { for (const _ of (function* () { yield f(); })()); },
    "yield*": (f) => (function* () { yield* stepping(f); })().next(),
    "get trap": (f) => trap("get", f).key,
    "set trap": (f) => (trap("set", f).key = 1),
    "has trap": (f) => "key" in trap("has", f),
    "deleteProperty trap": (f) => delete trap("deleteProperty", f).key,
    "ownKeys trap": (f) => { for (const _ in trap("ownKeys", f)); },
    "getPrototypeOf trap": (f) => trap("getPrototypeOf", f) instanceof Object,
    "apply trap": (f) => trap("apply", f)(),
    "construct trap": (f) => new (trap("construct", f))(),
    join: (f) => [text(f)].join(),
    "Array.from": (f) => Array.from([1], f),
    "Object.assign": (f) => Object.assign({}, accessor("key", f)),
    "Object.entries": (f) => Object.entries(accessor("key", f)),
    "Object.fromEntries": (f) => Object.fromEntries(stepping(f)),
    "Object.groupBy": (f) => Object.groupBy([1], f),
    "new Map": (f) => new Map(stepping(f)),
    "new Set": (f) => new Set(stepping(f)),
    "new Uint8Array": (f) => new Uint8Array(stepping(f)),
    "Map forEach": (f) => new Map([[1, 2]]).forEach(f),
    "Set forEach": (f) => new Set([1]).forEach(f),
    "iterator helper": (f) => [1].values().map(f).toArray(),
    "replace a string": (f) => "a".replace("a", f),
    "replace a pattern": (f) => "a".replaceAll(/a/g, f),
    toJSON: (f) => JSON.stringify({ toJSON: f }),
    replacer: (f) => JSON.stringify(1, f),
    reviver: (f) => JSON.parse("1", f),
  };
  for (const Type of [Array, Int8Array]) {
    for (const name of ["every", "filter", "find", "findIndex", "findLast", "forEach", "map", "some"]) {
      routes[`${Type.name} ${name}`] = (f) => Type.of(1)[name](f);
    }
    for (const name of ["reduce", "reduceRight", "sort", "toSorted"]) {
      routes[`${Type.name} ${name}`] = (f) => Type.of(1, 2)[name](f);
    }
  }
  return routes;
})();
