// Pako compresses half a megabyte of source and expands it again.
// module: pako/dist/pako.cjs.js
// text: lodash/lodash.js
const ROUNDS = 2;
const pako = load("pako/dist/pako.cjs.js");

const source = texts["lodash/lodash.js"];
let bytes = new Uint8Array(source.length).map((_, i) => source.charCodeAt(i));
let packed;
for (let i = 0; i < ROUNDS; i++) {
  packed = pako.gzip(bytes);
  bytes = pako.ungzip(packed);
}
const checksum = (array) => array.reduce((sum, byte) => (Math.imul(sum, 31) + byte) | 0, 0);
print([packed.length, checksum(packed), bytes.length, checksum(bytes)].join(" "));
