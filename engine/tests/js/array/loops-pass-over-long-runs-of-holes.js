const far = 4e9;
const sparse = [];
[sparse[5], sparse[3000], sparse[far]] = ["a", "b", "c"];

assert.deepEqual(Object.keys(sparse.concat(["d"])), ["5", "3000", `${far}`, `${far + 1}`]);
assert.deepEqual(Object.entries(sparse.slice(6)), [["2994", "b"], [`${far - 6}`, "c"]]);
assert.deepEqual(Object.values(sparse.map(text => text + text)), ["aa", "bb", "cc"]);
assert.deepEqual(sparse.filter(() => true), ["a", "b", "c"]);
assert.equal(sparse.reduce((all, text) => all + text), "abc");
assert.equal(sparse.indexOf("c"), far);
assert(sparse.includes("c") && sparse.includes(undefined) && !sparse.includes("d"));
assert(sparse.every(Boolean) && sparse.some(text => text === "c"));

const seen = [];
sparse.forEach((text, index) => {
  seen.push(text);
  if (index === 3000) sparse[1e9] = "added";
});
assert.deepEqual(seen, ["a", "b", "added", "c"]);

const heir = Object.setPrototypeOf(Object.assign([], { 9000: "own" }), Object.assign([], { 7000: "inherited" }));
assert.deepEqual(heir.filter(() => true), ["inherited", "own"]);
assert.throws(TypeError, () => new Array(far).reduce(Math.max));
