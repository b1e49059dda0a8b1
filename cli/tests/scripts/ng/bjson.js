import * as bjson from "qjs:bjson";

// Each value with what quickjs-ng writes for it, and then what cairn writes if that differs. Users store these bytes, so
// none may change.
const STORED = [
  [undefined, "1d0002006e0002"],
  [
    [null, true, false, -1, 2 ** 31, -0, 0.1, NaN],
    "1d7de5f845000908010403050106000000000000e041060000000000000080069a9999999999b93f06000000000000f87f",
    "1d7de5cb39000908010403050106000000000000e041060000000000000080069a9999999999b93f06000000000000f87f00",
  ],
  [
    ["", "é", "€\ud800"],
    "1d07edb38400090307000702e90705ac2000d8",
  ],
  [
    [0n, -128n, 255n, -(2n ** 64n)],
    "1d141e0dac0009040a000a01800a02ff000a090000000000000000ff",
  ],
  [
    { length: 1, unusual: 2, 7: 3, 3000000000: 4 },
    "1d7623aeb603b3010e756e757375616c01143330303030303030303008040205020405040f0506060508",
    "1d45c794e503011433303030303030303030010c6c656e677468010e756e757375616c08040f050602050804050206050400",
  ],
  [
    { [Symbol.iterator]: Symbol.for("a"), [Symbol("b")]: Symbol() },
    "1d70607b3004e30302026103026203010802021704061708",
  ],
  [
    [1, , 3],
    "1d000903e30009030502020506",
    "1d020be42c000903050202050600",
  ],
  [new Map([[1, new Set(["a"])]]), "1d048c4c9500150105021601070261"],
  [
    [new Date(5), Object(1), Object("s"), Object(2n)],
    "1d5923e7250009041206000000000000144013050213070273130a0102",
    "1d7c39963900090412050a13050213070273130a0102",
  ],
  [
    new Int16Array([1, -2, 3]).subarray(1),
    "1d051d2d2d000e0302020f06ffffffff0f0100feff0300",
  ],
  [new ArrayBuffer(2, { maxByteLength: 9 }), "1d000f027b000f02090000"],
  [
    /a+/dgy,
    "1d399c9787001104612b2a610001000d00000013000161000ef8ffffff140010",
    "1d2a21e568001104612b1061000000ffffffff",
  ],
];

function show(value) {
  if (typeof value === "string") return escape(value);
  if (Object(value) !== value) return `${typeof value} ${Object.is(value, -0) ? "-0" : String(value)}`;
  const name = value.constructor.name;
  if (value instanceof ArrayBuffer) return `${name} ${value.byteLength} of ${value.maxByteLength}`;
  if (value instanceof RegExp) return `${name} ${value}`;
  if (value.valueOf() !== value) return `${name} ${show(value.valueOf())}`;
  const items = name === "Object" ? Reflect.ownKeys(value).map((key) => [key, value[key]]) : value;
  return `${name}(${Array.from(items, show).join(", ")})`;
}

const read = (buffer, flags) => bjson.read(buffer, 0, buffer.byteLength, flags);

for (const [value, ...forms] of STORED) {
  const written = bjson.write(value);
  // quickjs-ng stores a regular expression as its own code, so it cannot read one of cairn's.
  const readable = value instanceof RegExp ? forms.slice(0, 1) : forms;
  const copies = [written, ...readable.map((hex) => Uint8Array.fromHex(hex).buffer)].map((it) => show(read(it)));
  print(forms.includes(new Uint8Array(written).toHex()), ...new Set(copies));
}

function attempt(work) {
  try {
    print(work());
  } catch (error) {
    print(error.name);
  }
}

const cycle = { view: new Uint8Array(2) };
Object.assign(cycle, { self: cycle, buffer: cycle.view.buffer });
const copy = read(bjson.write(cycle, bjson.WRITE_OBJ_REFERENCE), bjson.READ_OBJ_REFERENCE);
print(copy.self === copy, copy.buffer === copy.view.buffer);
attempt(() => read(bjson.write(cycle, bjson.WRITE_OBJ_REFERENCE)));
for (const refused of [cycle, () => {}, { get a() {} }, new Error(), new Proxy({}, {}), new WeakMap()]) {
  attempt(() => bjson.write(refused).byteLength);
}

const bytes = new Uint8Array(bjson.write("inside"));
attempt(() => bjson.read(new Uint8Array([0, 0, ...bytes, 0]).buffer, 2, bytes.length));
attempt(() => bjson.read(bytes.buffer, 1, bytes.length));
attempt(() => bjson.read(bytes.buffer, 0, bytes.length - 2));
attempt(() => show(read(bjson.write({ name: 1, other: 2 }, bjson.WRITE_OBJ_BYTECODE), bjson.READ_OBJ_BYTECODE)));
print(Object.entries(bjson).filter(([, value]) => typeof value === "number").join(" "));
