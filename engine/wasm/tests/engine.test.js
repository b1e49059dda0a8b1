import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Engine, LimitError, ScriptError } from "../index.js";

test("the example prints what the manual says", () => {
  const output = execFileSync(process.execPath, [fileURLToPath(new URL("../examples/sandbox.js", import.meta.url))]);
  assert.deepEqual(String(output).trimEnd().split("\n"), [
    "{ total: 11 }",
    "threw RangeError: We have no coffee",
    "undefined undefined",
    "stopped by the fuel limit",
    "stopped by the memory limit",
    "3",
  ]);
});

test("values are the same after a copy in and a copy out", async () => {
  const engine = await Engine.create();
  engine.run("globalThis.same = (value) => value");
  const cycle = { list: [] };
  cycle.list.push(cycle, cycle.list);
  for (const value of [
    ...[undefined, null, true, false, -0, NaN, 2 ** 53, -(7n ** 40n), "", "\ufeffé\0😀\ud800", "x".repeat(1e5)],
    ...[[1, [2, { a: undefined }]], JSON.parse('{ "__proto__": 1, "\\udc00": 2 }'), cycle, new Date(-1e12)],
    ...[new Map([[{}, [1]], [NaN, 2]]), new Set(["a", {}]), new RangeError("far")],
    ...[new ArrayBuffer(3), new Uint8Array([1, 2, 3]).subarray(1), new Float64Array([0.5]), new DataView(new ArrayBuffer(2))],
  ]) {
    assert.deepEqual(engine.call("same", value), value);
  }
  const [first, second] = engine.call("same", [cycle, cycle]);
  assert(first === second && first.list[0] === first);
  let deep = engine.call("same", Array(50_000).fill().reduce((inner) => [inner], []));
  for (let depth = 0; depth < 50_000; depth++) [deep] = deep;
  assert.deepEqual(deep, []);
});

test("what cannot be copied is named", async () => {
  const engine = await Engine.create({ memoryLimit: 8 << 20 });
  assert.throws(() => engine.eval("({ f() {} })"), /TypeError: .* kind Function out of/);
  assert.throws(() => engine.eval("Symbol()"), /kind Symbol/);
  assert.throws(() => engine.setGlobal("f", [() => 1]), /kind Function into/);
  assert.throws(() => engine.eval("Array(2 ** 32 - 1)"), /RangeError: A copy of the value/);
  assert.throws(() => engine.eval("Array(1000).fill('x'.repeat(1e5))"), /RangeError: A copy of the value/);
  assert.equal(engine.eval("1"), 1);
});

test("errors keep their name, message and place", async () => {
  const engine = await Engine.create();
  const source = "function fail() { throw new TypeError('no') }\nfail()";
  assert.throws(() => engine.eval(source, { name: "a.js" }), { name: "TypeError", message: "no", stack: /fail \(a\.js:1:/ });
  assert.throws(() => engine.eval("1 +", { name: "b.js" }), { name: "SyntaxError", stack: /b\.js:1:/ });
  assert.throws(() => engine.eval("throw 5"), ScriptError);
  assert.throws(() => engine.eval("Promise.reject(new Error('late'))"), { message: "late" });
  assert.equal(engine.eval("Promise.resolve(1).then((n) => n + 1)"), 2);
  await assert.rejects(Engine.create({ timeout: 5 }), /no option timeout/);
  await assert.rejects(Engine.create({ fuel: "5" }), /fuel must be a number/);
  await assert.rejects(Engine.create({ timeZone: "Nowhere" }), /Nowhere/);
});

test("a host function's error can be caught, and says nothing of the host's files", async () => {
  const engine = await Engine.create();
  engine.setFunction("fail", () => JSON.parse("{"));
  engine.setFunction("reenter", () => engine.eval("1"));
  assert.deepEqual(engine.eval("try { fail() } catch (e) { [e instanceof SyntaxError, /test/.test(e.stack)] }"), [true, false]);
  assert.throws(() => engine.eval("reenter()"), /cannot use the engine that is calling it/);
  assert.equal(engine.eval("1"), 1);
});

test("each limit stops a script, and the engine works afterwards", async () => {
  for (const [limit, options, source] of [
    ["time", { timeLimit: 250 }, "for (;;) try { for (;;); } catch {}"],
    ["time", { timeLimit: 250 }, "/(a*)*b\\1c/.test('a'.repeat(99) + 'bdc')"],
    ["time", { timeLimit: 250 }, "const endless = () => ({ get next() { for (let n = 0; n < 1e5; n++); return endless() } }); endless()"],
    ["memory", { memoryLimit: 4 << 20 }, "{ const all = []; for (;;) all.push({}) }"],
    ["fuel", { fuel: 10_000 }, "for (;;);"],
  ]) {
    const engine = await Engine.create(options);
    assert.throws(() => engine.eval(source), (error) => error instanceof LimitError && error.limit === limit, source);
    assert.equal(engine.fuel, limit === "fuel" ? 0 : Infinity);
    engine.fuel = 100;
    assert.equal(engine.eval("6 * 7"), 42);
  }
});

test("without a limit, running out of address space is an error too", async () => {
  const engine = await Engine.create();
  assert.throws(() => engine.eval("new ArrayBuffer(2 ** 31)"), /RangeError/);
  assert.throws(() => engine.eval("new Float64Array(2 ** 29 + 1)"), /RangeError/);
  assert.throws(() => engine.eval("{ const all = []; for (;;) all.push(new ArrayBuffer(2 ** 28)) }"), { limit: "memory" });
  assert.equal(engine.eval("6 * 7"), 42);
});

test("the clock, the zone and random numbers are the host's", async () => {
  const random = async (options) => (await Engine.create(options)).eval("Math.random()");
  assert.notEqual(await random(), await random());
  assert.equal(await random({ randomSeed: 1 }), await random({ randomSeed: 1 }));
  const engine = await Engine.create({ timeZone: "Asia/Kolkata" });
  const [before, now, after] = [Date.now(), engine.eval("Date.now()"), Date.now()];
  assert(before <= now && now <= after);
  assert.equal(engine.eval("new Date(0).getTimezoneOffset()"), -330);
});

test("a script awaits async host functions", async () => {
  const engine = await Engine.create();
  engine.setAsyncFunction("later", (time, value) => setTimeout(time, value));
  engine.setAsyncFunction("fail", async () => assert.fail(new TypeError("no")));
  assert.deepEqual(await engine.evalAsync("Promise.all([later(9, 'a'), later(1, 'b').then((b) => later(1, b + b))])"), ["a", "bb"]);
  assert.equal(await engine.evalAsync("fail().catch((error) => error instanceof TypeError)"), true);
  await assert.rejects(engine.evalAsync("new Promise(() => {})"), /nothing is left to settle/);
  assert.equal(await engine.evalAsync("1"), 1);
});

test("modules come from the host", async () => {
  const sources = new Map([["lib/one", "export default 1"]]);
  const engine = await Engine.create({ resolveModule: (name) => `lib/${name}`, loadModule: (name) => sources.get(name) });
  engine.run("import one from 'one'; globalThis.two = await one + 1", { module: true });
  assert.equal(engine.eval("two"), 2);
  assert.throws(() => engine.run("import 'two'", { module: true, name: "b" }), /Cannot find module 'lib\/two'/);
});

test("a restored run makes its pending calls again", async () => {
  const [first, second] = [await Engine.create(), await Engine.create()];
  first.setAsyncFunction("ask", () => new Promise(() => {}));
  first.start("ask(20).then((n) => n + 2)");
  assert.deepEqual(first.resume(), { state: "waiting" });
  assert.throws(() => second.restore(first.save()), /lacks: function ask/);
  second.setAsyncFunction("ask", async (n) => 2 * n);
  second.restore(first.save());
  assert.equal(await second.finish(), 42);
});
