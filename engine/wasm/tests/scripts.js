// The engine's own tests of behaviour, in engine/tests/js.
import { readFileSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("../../tests/", import.meta.url));

export const ASSERT = { path: `${folder}assert.js`, source: readFileSync(`${folder}assert.js`, "utf8") };

export const SCRIPTS = readdirSync(`${folder}js`, { recursive: true })
  .filter((name) => /\.m?js$/.test(name) && !name.includes("fixtures"))
  .map((name) => ({ name, path: `${folder}js/${name}`, source: readFileSync(`${folder}js/${name}`, "utf8") }))
  // The package lets scripts neither collect nor block.
  .filter(({ source }) => !/\bgc\(|Atomics\.wait\(/.test(source))
  // WebAssembly has lower limits, which stack.test.js checks.
  .filter(({ name }) => !name.endsWith("generated-code-nests-deeply.js"));
