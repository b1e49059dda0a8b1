// https://encoding.spec.whatwg.org/#api
"use strict";

const NO_BYTES = new Uint8Array(0);
// The most bytes that the host decodes at once.
const PART = 65536;

// What windows-1252 has where Latin-1 has control codes.
const FROM_0X80 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

function fromUnits(units) {
  let text = "";
  for (let start = 0; start < units.length; start += 8192) {
    text += String.fromCharCode.apply(null, units.subarray(start, start + 8192));
  }
  return text;
}

// `unfinished` counts the bytes at the end that later ones may complete. `decode` gives null for a fatal fault.
const utf8 = {
  name: "utf-8",
  unfinished(bytes) {
    for (let count = 1; count <= Math.min(3, bytes.length); count++) {
      const byte = bytes[bytes.length - count];
      if (byte < 0x80 || byte > 0xf4) return 0;
      if (byte >= 0xc2) return count < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? count : 0;
    }
    return 0;
  },
  decode(bytes, isFatal) {
    let text = "";
    while (bytes.length > PART) {
      const end = PART - this.unfinished(bytes.subarray(0, PART));
      const part = host.decodeUtf8(bytes.subarray(0, end), isFatal);
      if (part === null) return null;
      text += part;
      bytes = bytes.subarray(end);
    }
    const rest = host.decodeUtf8(bytes, isFatal);
    return rest === null ? null : text + rest;
  },
};

const utf16 = (name, high) => ({
  name,
  unfinished(bytes) {
    const odd = bytes.length % 2;
    return (bytes[bytes.length - odd - 2 + high] & 0xfc) === 0xd8 ? odd + 2 : odd;
  },
  decode(bytes, isFatal) {
    const unitAt = (_, at) => (bytes[2 * at + high] << 8) | bytes[2 * at + 1 - high];
    const units = new Uint16Array(bytes.length >> 1).map(unitAt);
    // A stray byte after half a pair makes one fault, not two.
    const hasStrayByte = this.unfinished(bytes) === 1;
    const text = fromUnits(units);
    if (isFatal && (hasStrayByte || !text.isWellFormed())) return null;
    return text.toWellFormed() + (hasStrayByte ? "\ufffd" : "");
  },
});

const windows1252 = {
  name: "windows-1252",
  unfinished: () => 0,
  decode: (bytes) => fromUnits(bytes).replace(/[\x80-\x9f]/g, (code) => FROM_0X80[code.charCodeAt(0) - 0x80]),
};

function codecOf(label) {
  switch (label.trim().toLowerCase()) {
    case "utf-8": case "utf8": case "unicode-1-1-utf-8":
      return utf8;
    case "utf-16le": case "utf-16": case "ucs-2": case "unicode":
      return utf16("utf-16le", 1);
    case "utf-16be":
      return utf16("utf-16be", 0);
    case "windows-1252": case "cp1252": case "latin1": case "l1": case "iso-8859-1": case "ascii": case "us-ascii":
      return windows1252;
    default:
      throw new RangeError(`The "${label}" encoding is not supported`);
  }
}

function bytesOf(input) {
  const isView = ArrayBuffer.isView(input);
  if (!isView && (Object(input) !== input || host.classOf(input) !== "Buffer")) {
    throw new TypeError("The input must be an ArrayBuffer or a view of one");
  }
  if (input.byteLength === 0) return NO_BYTES;
  const bytes = isView ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength) : new Uint8Array(input);
  return bytes.buffer instanceof ArrayBuffer ? bytes : bytes.slice();
}

class TextDecoder {
  #codec;
  #fatal;
  #ignoreBOM;
  #unfinished = NO_BYTES;
  #isAtStart = true;

  constructor(label = "utf-8", options = {}) {
    this.#codec = codecOf(`${label}`);
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
  }

  get encoding() { return this.#codec.name; }
  get fatal() { return this.#fatal; }
  get ignoreBOM() { return this.#ignoreBOM; }

  decode(input = NO_BYTES, options = {}) {
    let bytes = bytesOf(input);
    if (this.#unfinished.length > 0) {
      const joined = new Uint8Array(this.#unfinished.length + bytes.length);
      joined.set(this.#unfinished);
      joined.set(bytes, this.#unfinished.length);
      bytes = joined;
    }
    const goesOn = Boolean(options?.stream);
    const end = bytes.length - (goesOn ? this.#codec.unfinished(bytes) : 0);
    const text = this.#codec.decode(bytes.subarray(0, end), this.#fatal);
    const dropsMark = this.#isAtStart && !this.#ignoreBOM && text?.[0] === "\ufeff";
    this.#unfinished = end < bytes.length && text !== null ? bytes.slice(end) : NO_BYTES;
    this.#isAtStart = !goesOn || text === null || (this.#isAtStart && text === "");
    if (text === null) throw new TypeError(`The encoded data was not valid for encoding ${this.encoding}`);
    return dropsMark ? text.slice(1) : text;
  }

  get [Symbol.toStringTag]() { return "TextDecoder"; }
}

class TextEncoder {
  get encoding() { return "utf-8"; }

  encode(text = "") {
    return host.encodeUtf8(`${text}`);
  }

  encodeInto(text, target) {
    if (!(target instanceof Uint8Array)) throw new TypeError("The destination must be a Uint8Array");
    // No code unit takes less than a byte. One more keeps the last pair whole.
    let bytes = host.encodeUtf8(`${text}`.slice(0, target.length + 1)).subarray(0, target.length);
    bytes = bytes.subarray(0, bytes.length - utf8.unfinished(bytes));
    target.set(bytes);
    return { read: utf8.decode(bytes, false).length, written: bytes.length };
  }

  get [Symbol.toStringTag]() { return "TextEncoder"; }
}

return { TextDecoder, TextEncoder };
