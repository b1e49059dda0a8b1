// Acorn parses its own source and Immutable.js.
// module: acorn/dist/acorn.js
// text: acorn/dist/acorn.js
// text: immutable/dist/immutable.js
const acorn = load("acorn/dist/acorn.js");

// Hashing or printing a whole tree would cost as much as parsing it.
function checksum(node) {
  let sum = node.type ? node.type.length + node.start + node.loc.end.line : 0;
  for (const key in node) {
    const child = node[key];
    if (child?.type || Array.isArray(child)) sum = (Math.imul(sum, 31) + checksum(child)) | 0;
  }
  return sum;
}

for (const source of Object.values(texts)) {
  print(checksum(acorn.parse(source, { ecmaVersion: 2024, locations: true })));
}
