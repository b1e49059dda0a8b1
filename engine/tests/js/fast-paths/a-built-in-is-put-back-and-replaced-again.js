const replaced = () => "foo".replace(/o/g, "0");
const put = (object, key, value) => void (object[key] = value);
const { exec } = RegExp.prototype;
const flags = Object.getOwnPropertyDescriptor(RegExp.prototype, "flags");

for (let round = 0; round < 50; round++) {
  assert.equal(replaced(), "f00");
  put(RegExp.prototype, "exec", () => null);
  assert.equal(replaced(), "foo");
  put(RegExp.prototype, "exec", exec);
  assert.equal(replaced(), "f00");
  put(RegExp.prototype, "exec", Object.prototype.isPrototypeOf);
  assert.throws(TypeError, replaced);
  put(RegExp.prototype, "exec", exec);

  Object.defineProperty(RegExp.prototype, "flags", { get: () => "" });
  assert.equal(replaced(), "f0o");
  Object.defineProperty(RegExp.prototype, "flags", flags);
}
