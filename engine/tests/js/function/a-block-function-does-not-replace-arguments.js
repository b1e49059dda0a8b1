(function () {
  {
    function arguments() {}
    assert.equal(typeof arguments, "function");
  }
  assert.equal(typeof arguments, "object");
})();
