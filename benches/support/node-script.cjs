// Runs a file as a global script, as the other engines do. Left to itself, node makes it a module.
const { readFileSync } = require("node:fs");
const { runInThisContext } = require("node:vm");

const filename = process.argv[2];
runInThisContext(readFileSync(filename, "utf8"), { filename });
