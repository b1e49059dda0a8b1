const log = [];
const target = {
  set b(value) {
    log.push(`set b ${value}`);
    delete plain.c;
    plain.late = true;
  },
};
const plain = { a: 1, b: 2, c: 3, d: 4 };
const computed = {
  get e() {
    log.push("get e");
    return 5;
  },
};

Object.assign(target, plain, null, computed, "x");
assert.deepEqual(log, ["set b 2", "get e"]);
assert.deepEqual(Object.keys(target), ["0", "b", "a", "d", "e"]);
