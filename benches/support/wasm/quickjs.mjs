// Runs a global script on quickjs-emscripten, in its default build. Usage: node quickjs.mjs PREFIX (SCRIPT | -e SOURCE)
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [prefix, name, source = readFileSync(name, "utf8")] = process.argv.slice(2);
const { getQuickJS } = createRequire(`${prefix}/`)("quickjs-emscripten");
const engine = (await getQuickJS()).newContext();
engine.setProp(engine.global, "write", engine.newFunction("write", (line) => console.log(engine.getString(line))));
engine.evalCode("var print = (...parts) => write(parts.join(' ')), console = { log: print };").unwrap();
engine.evalCode(source, name, { type: "global" }).unwrap();
engine.runtime.executePendingJobs().unwrap();
