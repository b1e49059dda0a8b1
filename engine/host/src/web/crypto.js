// https://w3c.github.io/webcrypto/#crypto-interface
"use strict";

const MAX_BYTES = 65536;

class Crypto {
  getRandomValues(array) {
    const isInteger = ArrayBuffer.isView(array) && /int/i.test(array[Symbol.toStringTag]);
    if (!isInteger) {
      throw idl.domError("TypeMismatchError", "The argument must be a typed array of integers");
    }
    if (array.byteLength > MAX_BYTES) {
      throw idl.domError("QuotaExceededError", `The array is longer than ${MAX_BYTES} bytes`);
    }
    host.fillRandomly(array);
    return array;
  }

  randomUUID() {
    const bytes = new Uint8Array(16);
    host.fillRandomly(bytes);
    // Version 4, variant 1.
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    const hex = bytes.toHex();
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
  }
}
idl.shape(Crypto);

return { crypto: new Crypto() };
