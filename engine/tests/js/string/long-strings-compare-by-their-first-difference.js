// Long strings are compared a part at a time.
for (const filler of ["a", "ж"]) {
  for (const length of [65535, 65536, 65537, 200000]) {
    const start = filler.repeat(length);
    assert(start + "a" + start < start + "b");
    assert(start < start + "a");
    assert(!(start + "a" + start === start + "b" + start));
    assert(start + "a" + start === `${start}a${start}`);
    assert(start + "ж" > start + "z");
  }
}
