const log = console.log;
log(1, -0, 1e21, 10n, "text", Symbol("s"), null, undefined, true);
log([1, -0, 10n, "text", Symbol("s"), null, undefined, true]);
log(["it's", `"it's"`, "`\"it's\"`", "\n\t\x00\x7f\\", "\ud800", "日本"]);
log({ a: 1, "b-c": 2, 3: 4, $: 5, [Symbol("k")]: 6, ["__proto__"]: 7 });
log({ get a() { throw 1; }, set b(_) {}, get c() { throw 1; }, set c(_) {} });
log({}, [], new Map(), new Set(), Object.create(null), Object.assign(Object.create(null), { a: 1 }));
log({ a: { b: { c: { d: 1 }, e: [1], f: {}, g: new Map([[1, 2]]), h: Object.create(null) } } });
log([[[[1]]]], [1, , , 4, ,], new Array(5), Object.assign([1, 2], { extra: true }));

const sparse = [];
sparse[4e9] = 1;
sparse[7] = 2;
log(sparse);

const cycle = { name: "a", list: [] };
cycle.self = cycle;
cycle.list.push(cycle, cycle.list);
log(cycle);
const shared = {};
log([shared, shared]);

log(new Map([["k", { v: 1 }], [{ k: 1 }, new Set([1, "x"])]]));
log(new Map([[1, 2]]).entries(), new Map([[1, 2]]).keys(), new Set([1, 2]).values());
log(new WeakMap(), new WeakSet());

class Point { x = 1; #hidden = 2; static origin = 0; }
class Pixel extends Point {}
class Bag extends Map {}
class List extends Array {}
class Tagged { get [Symbol.toStringTag]() { return "tag"; } }
log(new Point(), new Pixel(), Point, Pixel, class {}, new Bag([[1, 2]]), List.of(1), new Tagged(), Point.prototype);
log(function named() {}, () => {}, async function a() {}, function* g() {}, async function* h() {}, Math.max);
log(Object.assign(function f() {}, { a: 1 }), log.bind(null).name, (function* () {})(), Math, JSON);
log((function () { return arguments; })(1, "a"));
log(new Number(-0), new String("ab"), new Boolean(true), Object(1n), Object(Symbol("s")));
log(new Date(0), new Date(NaN), /a\/b/giu, new RegExp(""), [new Date(86400000), /x/], "ab".match(/(?<n>b)/));
log(Promise.resolve(4), new Promise(() => {}), new Proxy({ a: 1 }, {}), new Proxy([1], {}));
const rejected = Promise.reject(3);
rejected.catch(() => {});
log(rejected);
log(new Uint8Array(3), new Float64Array([0.5, -0]), new BigInt64Array(1), new Uint8Array([1, 255]).buffer);
log(new DataView(new ArrayBuffer(4), 1));
log({ [Symbol.for("nodejs.util.inspect.custom")]: () => "custom" }, [{ [Symbol.for("nodejs.util.inspect.custom")]: () => ({ a: 1 }) }]);

Error.stackTraceLimit = 0;
class Refusal extends Error {}
log(new Error("plain"), [new TypeError("inside")], new Refusal("no"));
log(Object.assign(new Error("outer", { cause: new RangeError("inner") }), { code: 7 }));
log(new AggregateError([new Error("one")], "many"));
