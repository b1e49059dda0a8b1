// Runs a global script on cairn's WebAssembly package. Usage: node cairn.mjs (SCRIPT | -e SOURCE)
import { readFileSync } from "node:fs";
import { Engine } from "../../../engine/wasm/index.js";

const [name, source = readFileSync(name, "utf8")] = process.argv.slice(2);
const engine = await Engine.create();
engine.setFunction("write", (line) => console.log(line));
engine.run("var print = (...parts) => write(parts.join(' ')), console = { log: print };");
engine.run(source, { name });
