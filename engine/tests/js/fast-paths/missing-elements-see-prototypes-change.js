const at = (list, index) => list[index];
const second = (list) => list[1];
const readBoth = (list) => [at(list, 1), second(list)];
const warm = (list) => {
  for (let round = 0; round < 20; round++) assert.equal(String(readBoth(list)), ",");
};

for (const list of [[0, , 2], [0], {}]) warm(list);
assert.equal(at({ "-1": "negative" }, -1), "negative");

// Indexed properties that are no dense elements.
const sparse = Object.defineProperty([], 1, { get: () => "getter" });
const proxy = new Proxy([], { get: () => "trap" });
const mapped = (function (first, other) { return arguments })(0, "parameter");
assert.equal([sparse, proxy, mapped, new String("ab"), "ab"].map(readBoth).join(" "), "getter,getter trap,trap parameter,parameter b,b b,b");

for (const Type of [Int8Array, Uint8ClampedArray, Int16Array, Uint32Array, Float16Array, Float32Array, Float64Array]) {
  const typed = Type.of(0, -2);
  for (let round = 0; round < 3; round++) assert.equal(String(readBoth(typed)), `${typed.at(1)},${typed.at(1)}`);
  typed.buffer.transfer();
  warm(typed);
}

Object.prototype[1] = "inherited";
assert.equal(String(readBoth([0, , 2])), "inherited,inherited");
delete Object.prototype[1];
warm([0, , 2]);
