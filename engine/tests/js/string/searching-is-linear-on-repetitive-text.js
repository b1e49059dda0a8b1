for (const a of ["a", "ā"]) {
  const text = a.repeat(50000);
  const needle = a.repeat(20000) + "b";
  assert.equal(text.indexOf(needle), -1);
  assert.equal((text + "b" + text).indexOf(needle), 30000);
  assert.equal((text + "b" + text).lastIndexOf(needle), 30000);
  assert.equal((text + "b" + text).lastIndexOf(needle, 29999), -1);
  assert.deepEqual((needle + "c" + text + "b").split(needle), ["", "c" + a.repeat(30000), ""]);
}
assert.equal("abc".indexOf("ā"), -1);
assert.equal("āabc".indexOf("bc"), 2);
