// WebAssembly's calls are on the runtime's stack, and overflowing that would be the end of the engine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "../index.js";
import { NESTINGS } from "./nesting.js";

const PRELUDE = `
  var a;
  function evaluate(source) {
    a = () => a;
    a.a = a;
    (0, eval)(source);
  }
  // Calls \`work\` under as many built-ins and host functions as can wait for a script at once.
  function deepest(work) {
    let depth = 0, most = Infinity;
    const date = { valueOf: () => (++depth < most ? new Date(date) : work(), 0) };
    try { new Date(date) } catch {}
    [most, depth] = [depth - 2, 0];
    new Date(date);
    return most;
  }
`;

async function newEngine() {
  const engine = await Engine.create();
  engine.run(PRELUDE);
  return engine;
}

for (const [name, [usual, nest]] of Object.entries(NESTINGS)) {
  test(`${name} nest ${usual} deep, and deeper still is an error`, async () => {
    const engine = await newEngine();
    engine.call("evaluate", nest(usual));
    let refusals = 0;
    for (let depth = usual; depth < 4000; depth = Math.ceil(depth * 1.2)) {
      engine.setGlobal("source", nest(depth));
      try {
        engine.run("deepest(() => evaluate(source))");
      } catch (error) {
        assert.match(`${error}`, /^(Syntax|Range)Error: .*(deep|chain)/, `at ${depth}: ${error.cause ?? error}`);
        refusals++;
      }
    }
    assert(refusals > 0);
  });
}

test("calls between scripts take none of it, and endless recursion through anything else is a RangeError", async () => {
  const engine = await newEngine();
  assert.equal(engine.eval("(function sum(n) { return n && n + sum(n - 1) })(500_000)"), 125_000_250_000);
  assert(engine.eval("deepest(() => {})") > 90);
  engine.setFunction("look", () => {});
  for (const step of ["again()", "new Date(hook)", "look({ get a() { again() } })", "'a'.padEnd(hook)", "eval('again()')"]) {
    const source = `{ const hook = { valueOf: again }; function again() { ${step} } again() }`;
    assert.throws(() => engine.run(source), /RangeError: Maximum call stack size exceeded/, step);
  }
});
