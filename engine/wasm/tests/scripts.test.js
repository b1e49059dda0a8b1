import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { test } from "node:test";
import { Engine } from "../index.js";
import { ASSERT, SCRIPTS } from "./scripts.js";

const hasIntl = (await Engine.create()).eval("'Intl' in globalThis");

for (const { name, path, source } of SCRIPTS) {
  test(name, { skip: name.startsWith("intl") && !hasIntl }, async () => {
    const engine = await Engine.create({
      resolveModule: (specifier, referrer) => resolve(dirname(referrer), specifier),
      loadModule: (name) => readFileSync(name, "utf8"),
    });
    engine.run(ASSERT.source);
    if (name.endsWith(".mjs")) return engine.run(source, { name: path, module: true });
    // An asynchronous script ends with a promise. Any other's last value may be one that cannot be copied.
    engine[/await |\.then\(/.test(source) ? "eval" : "run"](source, { name: path });
  });
}
