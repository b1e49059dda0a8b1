// Usage: node compare.js CAIRN [--list]
// Says what share of each group of formats is the same in cairn as in the node that runs this.
const { execFileSync } = require("node:child_process");

const [cairn, wantsList] = process.argv.slice(2);
const lines = (engine) =>
  execFileSync(engine, [`${__dirname}/formats.js`], { encoding: "utf8", maxBuffer: 1 << 28 }).trimEnd().split("\n");
const [expected, actual] = [process.execPath, cairn].map(lines);

const tallies = new Map();
expected.forEach((line, index) => {
  const [group, call, result] = line.split("\t");
  const isEqual = line === actual[index];
  if (wantsList && !isEqual) console.log([group, call, result, actual[index].split("\t")[2]].join("\t"));
  for (const name of [group, "all", ...(call.startsWith("en-US") ? ["all in en-US"] : [])]) {
    const { equal, total } = tallies.get(name) ?? { equal: 0, total: 0 };
    tallies.set(name, { equal: equal + isEqual, total: total + 1 });
  }
});
for (const [name, { equal, total }] of tallies) {
  console.log(`| ${name} | ${total} | ${((100 * equal) / total).toFixed(1)}% |`);
}
