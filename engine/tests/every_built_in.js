// Finds every built-in function, and defines `attempt`, which calls one with `input` in some position.

const iteratorOf = (iterable) => iterable[Symbol.iterator]();

// An instance of each class, for its methods to be called on. They also lead to the prototypes that have no global.
const makers = [
  () => "ab",
  () => 1,
  () => 1n,
  () => Symbol(),
  () => [1, 2],
  () => /a|$/g,
  () => new Date(0),
  () => new Error(),
  () => new Map([[1, 2]]),
  () => new Set([1]),
  () => new WeakMap(),
  () => new WeakSet(),
  () => new Uint8Array(8),
  () => new ArrayBuffer(8, { maxByteLength: 2 ** 30 }),
  () => new SharedArrayBuffer(8, { maxByteLength: 2 ** 30 }),
  () => new DataView(new ArrayBuffer(8)),
  () => new Promise(() => {}),
  () => new DisposableStack(),
  () => new AsyncDisposableStack(),
  () => function () {},
  () => (function* () {})(),
  () => (async function* () {})(),
  () => iteratorOf([1]),
  () => iteratorOf([1]).map(String),
  () => iteratorOf("ab"),
  () => iteratorOf(new Map()),
  () => iteratorOf(new Set()),
  () => "ab".matchAll(/a/g),
];
if (globalThis.Temporal) {
  const { Now, Duration } = Temporal;
  makers.push(Now.instant, Now.zonedDateTimeISO, Now.plainDateTimeISO, Now.plainDateISO, Now.plainTimeISO);
  makers.push(() => new Duration(0, 0, 0, 1), () => new Temporal.PlainYearMonth(2000, 1), () => new Temporal.PlainMonthDay(1, 1));
}
for (const name of globalThis.Intl ? Object.getOwnPropertyNames(Intl) : []) {
  if (/^[A-Z]/.test(name)) makers.push(() => new Intl[name]("en", name === "DisplayNames" ? { type: "region" } : {}));
}

const builtIns = [];
{
  const seen = new Set([iteratorOf]);
  const visit = (object, path) => {
    if (Object(object) !== object || seen.has(object)) return;
    seen.add(object);
    const make = makers.find((make) => Object.prototype.isPrototypeOf.call(object, Object(make())));
    for (const key of Reflect.ownKeys(object)) {
      const { value, get, set } = Object.getOwnPropertyDescriptor(object, key);
      for (const member of [value, get, set]) {
        const name = `${path}.${String(key)}`;
        if (typeof member === "function" && !seen.has(member)) builtIns.push({ name, member, make: make ?? (() => object) });
        visit(member, name);
      }
    }
    visit(Object.getPrototypeOf(object), `${path}.__proto__`);
  };
  for (const name of ["Object", "Function"]) builtIns.push({ name, member: globalThis[name], make: () => globalThis });
  for (const name of ["Object", "Function"]) visit(globalThis[name], name);
  visit(globalThis, "globalThis");
  makers.forEach((make, index) => visit(Object.getPrototypeOf(make()), `makers[${index}]`));
}

const nothing = () => {};
const positions = [
  (f) => f.call(input),
  (f) => f.call(input, input),
  (f) => f.call(input, nothing),
  (f) => f.call(input, "", "$`"),
  (f, own) => f.call(own(), input),
  (f, own) => f.call(own(), input, input),
  (f, own) => f.call(own(), "a", input),
  (f, own) => f.call(own(), {}, input, input),
  (f) => new f(input, input),
];

let input;
const attempt = (index, position) => {
  try {
    positions[position](builtIns[index].member, builtIns[index].make);
  } catch {}
};
