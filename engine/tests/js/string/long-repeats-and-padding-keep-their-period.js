for (const unit of ["x", "abc", "é→", "0123456789".repeat(500) + "!"]) {
  for (const length of [1, 7, 4095, 4096, 4097, 20001]) {
    let expected = "";
    while (expected.length < length) expected += unit;
    assert.equal("".padEnd(length, unit), expected.slice(0, length));
    assert.equal(unit.repeat(expected.length / unit.length), expected);
  }
}
