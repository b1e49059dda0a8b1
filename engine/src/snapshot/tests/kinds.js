// Holds every kind of cell at some point, and checks each afterwards. `later` and `now` give their argument back.
const checks = [];
// `make` sets something up, and returns a function whose result should then be `expected`.
const hold = (expected, make) => checks.push([expected, make()]);

hold([-0, 1.5, -7, -(2n ** 70n), null, true, false, "é€\ud800"], () => {
  const values = [-0, 1.5, -7, -(2n ** 70n), null, true, false, "é€\ud800"];
  return () => values;
});
hold([603, "ab", true], () => {
  const long = "a".repeat(299).concat("b").toLowerCase(), rope = long + "-|-" + long, part = long.slice(2);
  return () => [rope.length, part.slice(-2), rope.endsWith(part)];
});
hold([1, true, true], () => {
  const own = Symbol("own"), kept = { [own]: 1, shared: Symbol.for("shared"), known: Symbol.iterator };
  return () => [kept[own], kept.shared === Symbol.for("shared"), kept.known === Symbol.iterator];
});
hold([false, 2, true, 5, "1,b"], () => {
  const holes = [1, , 3], sparse = [], frozen = Object.freeze({ get five() { return 5; } }), table = { a: 0, b: 0, 1: 0 };
  sparse[1e9] = 2;
  delete table.a;
  return () => [1 in holes, sparse[1e9], Object.isFrozen(frozen), frozen.five, Object.keys(table).join()];
});
hold([3, false], () => {
  class Counter {
    #count = 2;
    #step() { return ++this.#count; }
    static next = (counter) => counter.#step();
    static has = (object) => #count in object;
  }
  const counter = new Counter();
  return () => [Counter.next(counter), Counter.has({})];
});
hold([9, 3], () => {
  const [mapped, read] = (function (first) { return [arguments, () => first]; })(1);
  const bound = Math.max.bind(null, 3);
  return () => ((mapped[0] = 9), [read(), bound(1)]);
});
hold([[2, 3], ["b", "c"], 2, "b", "2", 20, 2], () => {
  const map = new Map([[1, 1], [2, 2]]), set = new Set("abc");
  const all = [map.keys(), set.values(), [1, 2].values(), "ab"[Symbol.iterator](), "1 2".matchAll(/\d/g)];
  all.push([1, 2].values().map((n) => n * 10), Iterator.from({ n: 0, next() { return { value: ++this.n }; } }));
  for (const iterator of all) iterator.next();
  return () => {
    map.set(3, 3);
    const [array, text, matches, helper, wrapper] = all.slice(2).map((iterator) => iterator.next().value);
    return [[...all[0]], [...all[1]], array, text, matches[0], helper, wrapper];
  };
});
hold([1, true, true, true], () => {
  const key = {}, map = new WeakMap([[key, 1]]), set = new WeakSet([key]), reference = new WeakRef(key);
  const registry = new FinalizationRegistry(() => {});
  registry.register(key, "held", key);
  return () => [map.get(key), set.has(key), reference.deref() === key, registry.unregister(key)];
});
hold([7, 16, true, 4], () => {
  const buffer = new ArrayBuffer(8, { maxByteLength: 16 }), bytes = new Uint8Array(buffer), view = new DataView(buffer, 1);
  const gone = new ArrayBuffer(1), shared = new Int32Array(new SharedArrayBuffer(4));
  gone.transfer();
  [bytes[1], shared[0]] = [7, 4];
  return () => (buffer.resize(16), [view.getUint8(0), bytes.length, gone.detached, shared[0]]);
});
hold([5, 1, "y", "[1e1000]", 4, "made"], () => {
  const date = new Date(5), pattern = /(x)|(y)/g, raw = JSON.rawJSON("1e1000"), wrapper = new Number(4);
  pattern.test("xy");
  return () => [+date, pattern.lastIndex, pattern.exec("xy")[2], JSON.stringify([raw]), +wrapper, lazy];
});
hold(["key", true], () => {
  const { proxy, revoke } = Proxy.revocable(() => {}, { get: (_, key) => key });
  return () => [proxy.key, (revoke(), !!assert.throws(TypeError, proxy))];
});
hold([true, "maker", "Error"], () => {
  const error = (function maker() { return new RangeError("late"); })();
  Error.prepareStackTrace = (_, sites) => sites;
  const [site] = (function maker() { return new Error().stack; })();
  delete Error.prepareStackTrace;
  const ofHost = assert.throws(Error, fail);
  return () => [error.stack.includes("at maker (kinds:"), site.getFunctionName(), ofHost.name];
});
hold([true, 6, true], () => {
  const site = () => ((strings) => strings)`a${0}`, first = site(), point = new Point(6), read = eval("() => point.x");
  Math.random();
  return () => [site() === first, read(), point instanceof Point];
});
hold(["RangeError", "TypeError", "SyntaxError", "ReferenceError"], () => {
  const unnamed = Object.defineProperty(() => {}, "name", { get() { throw new RangeError(); } }), cycle = import("cycle");
  const errors = [errorOf("bind", unnamed), errorOf("stringify", [1n]), errorOf("parse", {})];
  return async () => [...errors, (await cycle).error].map((error) => error.name);
});
hold(["SyntaxError", 2], () => {
  const failure = import("import { absent } from 'export {}'").catch((error) => error.name);
  globalThis.counted = 1;
  return async () => {
    "use strict";
    counted = counted + 1;
    return [await failure, counted];
  };
});
hold(["changed", undefined], () => {
  [String.prototype.big, Math.fround] = [() => "changed", undefined];
  delete Math.fround;
  return () => ["".big(), Math.fround];
});
hold([2, "closed"], () => {
  let state;
  const inner = (function* () { try { yield 1; yield 2; } finally { state = "closed"; } })();
  const outer = (function* () { yield* inner; })();
  outer.next();
  return () => [outer.next().value, (outer.return(), state)];
});
hold([[1, 2], "rejected", 2, "ok", "disposed"], () => {
  const { promise, resolve } = Promise.withResolvers(), other = Promise.withResolvers();
  const thenable = { then: (fulfil) => promise.then(fulfil) }, cell = new Int32Array(new SharedArrayBuffer(4));
  const all = Promise.all([thenable, later(2)]), settled = Promise.allSettled([other.promise]);
  class Odd extends Promise {}
  const odd = Promise.all([Odd.resolve(promise)]), any = Promise.any([Odd.resolve(promise)]);
  const numbers = (async function* () { yield await promise; yield 2; })(), [, second] = [numbers.next(), numbers.next()];
  const waiter = Atomics.waitAsync(cell, 0, 0).value, stack = new DisposableStack();
  let state;
  stack.defer(() => (state = "disposed"));
  return async () => {
    resolve(1), other.reject(), Atomics.notify(cell, 0), stack.dispose();
    await odd, await any;
    return [await all, (await settled)[0].status, (await second).value, await waiter, state];
  };
});
hold([4, "a", "string", 1], () => {
  const inner = JSON.stringify("export let n = 1; n += await later(3)");
  const loading = import(`import { n } from ${inner}; export { a } from "deferred"; export const sum = n, meta = import.meta`);
  const failing = import("await 0; throw 1").catch((thrown) => thrown);
  return async () => {
    const { sum, a, meta } = await loading;
    return [sum, a, typeof meta.url, await failing];
  };
});

// The host is called from deep inside built-ins.
const deep = () => [{ toString: () => [2, 1].sort((a, b) => now(a) - b).join("<") }, "!"].join("");
assert.equal(JSON.stringify({ a: [{ toJSON: () => "x-x".replace(/x/g, deep) }] }), '{"a":["1<2!-1<2!"]}');

(async () => {
  for (const [expected, check] of checks) assert.deepEqual(await check(), expected);
  return "ok";
})();
