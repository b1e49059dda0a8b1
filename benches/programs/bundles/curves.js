// noble-curves signs and verifies with Ed25519, on BigInts.
// QuickJS has no TextEncoder, and the library needs it only for a few words of ASCII.
globalThis.TextEncoder ??= class {
  encode = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));
};
const { ed25519 } = require("@noble/curves/ed25519.js");
const secret = new Uint8Array(32).fill(7);
const key = ed25519.getPublicKey(secret);
let valid = 0;
for (let i = 0; i < 48; i++) {
  const message = Uint8Array.of(i, 1, 2, 3);
  valid += ed25519.verify(ed25519.sign(message, secret), message, key);
}
print(valid);
