// Gives the worker in wasm.rs its files, its input and its output. Usage: node wasm.mjs WORKER.wasm SETTINGS
import { readFileSync, readSync, writeSync } from "node:fs";
import { systemImports } from "../../engine/wasm/system.js";

const [path, settings] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(path));

/** @type {WebAssembly.Memory} */
let memory;
let fetched = new Uint8Array();
let hasAnswered = true;

/** @type {(address: number, length: number) => Buffer} */
const bytesAt = (address, length) => Buffer.from(memory.buffer, address >>> 0, length);

/** @param {Buffer<ArrayBuffer>} text */
const offer = (text) => (fetched = text).length;

/** @param {string} line */
function answer(line) {
  writeSync(1, `${line}\n`);
  hasAnswered = true;
}

const test262 = {
  fetch_settings: () => offer(Buffer.from(settings)),
  // The runner sends one line at a time, and that is short enough for a pipe to pass whole.
  fetch_test_name() {
    const line = Buffer.alloc(512);
    const length = readSync(0, line);
    hasAnswered = length === 0;
    return length === 0 ? -1 : offer(line.subarray(0, length - 1));
  },
  /** @type {(address: number, length: number) => number} */
  fetch_file(address, length) {
    try {
      return offer(readFileSync(bytesAt(address, length)));
    } catch {
      return -1;
    }
  },
  /** @param {number} address */
  take_text: (address) => bytesAt(address, fetched.length).set(fetched),
  /** @type {(address: number, length: number) => void} */
  write_line: (address, length) => answer(bytesAt(address, length).toString()),
};

// A crash costs one test, and the next gets a new instance.
while (process.exitCode === undefined) {
  const { exports } = new WebAssembly.Instance(module, { test262, cairn: systemImports(() => memory) });
  memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  try {
    process.exitCode = /** @type {() => number} */ (exports.main)();
  } catch (error) {
    if (!hasAnswered) answer(JSON.stringify({ result: "failed", reason: `it crashed: ${error}` }));
  }
}
