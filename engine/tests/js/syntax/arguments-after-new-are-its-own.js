class Base {
  constructor(...given) {
    this.given = given;
  }
  static Inner = Base;
  self() {
    return this;
  }
}
const all = { Base, list: [Base] };
const pick = (value) => value;

assert.deepEqual(new all.Base(1).self().given, [1]);
assert.deepEqual(new all["list"][0](2).given, [2]);
assert.deepEqual(new class extends pick(Base) {}.Inner(3).given, [3]);
assert.deepEqual((new Base, pick(4)), 4);
assert.deepEqual(new (pick(all).Base)(5).given, [5]);
assert.equal(new new Function("this.a = 6")().a, 6);
