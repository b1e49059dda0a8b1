// @ts-check
// Usage: node quickjs-wasi.mjs NODE_MODULES ROUNDS SOURCE
// Runs the script in quickjs-wasi. Prints its snapshot's bytes, and the least seconds that saving and restoring took.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [packages, rounds, source] = process.argv.slice(2);
const { QuickJS } = await import(pathToFileURL(`${packages}/quickjs-wasi/dist/index.js`).href);
const wasm = await WebAssembly.compile(readFileSync(`${packages}/quickjs-wasi/quickjs.wasm`));

const vm = await QuickJS.create(wasm);
vm.evalCode(`globalThis.ask = () => new Promise((done) => (globalThis.answer = done)); ${source}`).dispose();
vm.executePendingJobs();

let [size, saving, restoring] = [0, Infinity, Infinity];
for (let round = 0; round < Number(rounds); round++) {
  const start = performance.now();
  /** @type {Uint8Array} */
  const bytes = vm.snapshotBytes();
  const middle = performance.now();
  const restored = await QuickJS.restore(QuickJS.deserializeSnapshot(bytes), wasm);
  [size, saving, restoring] = [bytes.length, Math.min(saving, middle - start), Math.min(restoring, performance.now() - middle)];
  restored.dispose();
}
console.log(JSON.stringify([size, saving / 1000, restoring / 1000]));
