import anonymous, { count, increment, self } from "./fixtures/counter.mjs";
import * as all from "./fixtures/reexports.mjs";

increment();
assert.deepEqual([count, all.count, all.renamed, self.count, eval("count")], [1, 1, 1, 1, 1]);
assert.deepEqual(Object.keys(all), ["count", "increment", "renamed", "self"]);
assert.equal(anonymous.name, "default");
assert.equal(await import("./fixtures/counter.mjs"), self);

const failure = await import("./fixtures/imports-nothing.mjs").catch((error) => error);
assert.equal(failure.message, "The requested module './counter.mjs' does not provide an export named 'nothing'");
