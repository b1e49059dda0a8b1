// Needs the native build of examples/native.rs, which `cargo test --workspace` makes. CAIRN_NATIVE gives another path.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Engine } from "../index.js";
import { ASSERT, SCRIPTS } from "./scripts.js";

const program = process.env.CAIRN_NATIVE ?? fileURLToPath(new URL("../../../target/debug/examples/native", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "cairn-"));
after(() => rmSync(folder, { recursive: true }));

const natively = (fuel, paths, input) => execFileSync(program, [String(fuel), ...paths], { input, maxBuffer: Infinity });
const resumeNatively = (bytes, fuel) => natively(fuel, [], bytes);

function startNatively(source, fuel) {
  writeFileSync(join(folder, "script.js"), source);
  return natively(fuel, [join(folder, "script.js")]);
}

async function restored(bytes) {
  const engine = await Engine.create();
  engine.restore(bytes);
  return engine;
}

test("a run goes back and forth, and both ends do some of its work", async () => {
  const source = `
    const numbers = (function* () { for (let n = 0n; ; n++) yield n ** 9n })();
    var seen = new Map();
    (async () => {
      while (seen.size < 3000) seen.set("é😀" + seen.size, await numbers.next().value);
      return [...seen.values()].reduce((sum, n) => sum + n);
    })()`;
  let [bytes, size] = [startNatively(source, 1000), 0];
  const assertGrown = (engine) => assert(size < (size = engine.eval("seen.size")));
  for (let hop = 0; hop < 2; hop++) {
    const engine = await restored(bytes);
    assertGrown(engine);
    assert.equal(engine.resume(1000).state, "paused");
    assertGrown(engine);
    bytes = resumeNatively(engine.save(), 1000);
  }
  assert.equal(await (await restored(bytes)).finish(), await (0, eval)(source));
});

test("a buffer that is too large for 32 bits is refused by name", async () => {
  const bytes = startNatively("var buffer = new ArrayBuffer(8, { maxByteLength: 2 ** 32 + 8 })", 1000);
  await assert.rejects(restored(bytes), /a buffer that is too large for a 32-bit engine/);
});

const hasIntl = (await Engine.create()).eval("'Intl' in globalThis");
const canMove = ({ name, source }) =>
  name.endsWith(".js") && !/import\(/.test(source) && (hasIntl || !name.startsWith("intl"));

// Each starts natively, goes on here, natively again, and ends here. A failed assertion anywhere throws.
for (const { name, path, source } of SCRIPTS.filter(canMove)) {
  test(name, async () => {
    const here = await Engine.create({ fuel: 1e9 });
    for (const script of [ASSERT, { path, source }]) here.run(script.source, { name: script.path });
    const third = Math.min(Math.floor((1e9 - here.fuel) / 3), 20_000);
    const engine = await restored(natively(third, [ASSERT.path, path]));
    if (!goOn(engine, third)) return;
    assert(!goOn(await restored(resumeNatively(engine.save(), third))));
  });
}

/** Whether the run is still not over. A short one may have ended natively, or end with a value that cannot be copied. */
function goOn(engine, fuel) {
  try {
    return engine.resume(fuel).state !== "done";
  } catch (error) {
    if (/^No run|^Cannot copy/i.test(error.message)) return false;
    throw error;
  }
}
