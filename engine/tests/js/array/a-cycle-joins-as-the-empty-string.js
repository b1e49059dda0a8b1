const outer = [1];
outer.push([2, outer], 3);
assert.equal(outer.join("-"), "1-2,-3");
assert.equal(outer.toLocaleString(), "1,2,,3");

// The same array twice is no cycle.
const twice = [[]];
assert.equal([twice, 0, twice].join(), ",0,");

// A throw leaves no array marked as being joined.
let fails = true;
const fragile = [{ toString() { if (fails) throw new RangeError("once"); return "mended"; } }];
assert.throws(RangeError, () => String([fragile]));
fails = false;
assert.equal(String([fragile]), "mended");
