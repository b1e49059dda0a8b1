const iterators = Object.getPrototypeOf([].values());
let left;

for (const value of [1, 2, 3]) {
  iterators.return = function () {
    left = this.next().value;
    return {};
  };
  break;
}
assert.equal(left, 2);
