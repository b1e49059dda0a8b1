for (const length of [0, 1, 65535, 65536, 65537]) {
  const plain = "a".repeat(length);
  assert.equal(encodeURIComponent(plain), plain);
  assert.equal(encodeURIComponent(`${plain} é/${plain}`), `${plain}%20%C3%A9%2F${plain}`);
  assert.equal(decodeURI(`${plain}%20%2F${plain}`), `${plain} %2F${plain}`);
  assert.equal(unescape(`${plain}%u0436%zz${plain}%`), `${plain}ж%zz${plain}%`);
  assert.throws(URIError, () => decodeURIComponent(`${plain}%`));
}
