// Builds cairn.wasm in this folder. Any arguments go to Cargo, such as `--features intl`.
import { spawnSync } from "node:child_process";
import { copyFileSync } from "node:fs";

const build = [
  ...["build", "--config", "../../.cargo/small.toml", "--profile", "small", "--target", "wasm32-unknown-unknown"],
  ...["--message-format", "json-render-diagnostics"],
];
const { error, status, stdout } = spawnSync("cargo", [...build, ...process.argv.slice(2)], {
  cwd: new URL(".", import.meta.url),
  stdio: ["inherit", "pipe", "inherit"],
  encoding: "utf8",
});
if (error) throw error;
if (status !== 0) process.exit(status ?? 1);

/** @type {string[]} */
const files = stdout.trim().split("\n").flatMap((line) => JSON.parse(line).filenames ?? []);
for (const file of files.filter((file) => file.endsWith("cairn_wasm.wasm"))) {
  copyFileSync(file, new URL("cairn.wasm", import.meta.url));
}
