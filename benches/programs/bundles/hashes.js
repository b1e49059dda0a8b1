// noble-hashes computes SHA-256, SHA-512 and SHA-3.
const { sha256, sha512 } = require("@noble/hashes/sha2.js");
const { sha3_256 } = require("@noble/hashes/sha3.js");
const bytes = Uint8Array.from({ length: 300000 }, (_, i) => i * 7);
for (const hash of [sha256, sha512, sha3_256]) print(digest(hash(bytes).join()));
