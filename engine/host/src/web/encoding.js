// https://encoding.spec.whatwg.org/#api
"use strict";

// The most bytes that the host decodes at once.
const PART = 65536;

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBOM;
  // The host's decoder, while a stream is under way.
  #decoder = null;

  constructor(label = "utf-8", options = undefined) {
    label = `${label}`;
    const { fatal, ignoreBOM } = idl.dictionary(options);
    this.#encoding = host.encodingOf(label);
    if (this.#encoding === null) throw new RangeError(`The "${label}" encoding is not supported`);
    this.#fatal = !!fatal;
    this.#ignoreBOM = !!ignoreBOM;
  }

  get encoding() { return this.#encoding; }
  get fatal() { return this.#fatal; }
  get ignoreBOM() { return this.#ignoreBOM; }

  decode(input = undefined, options = undefined) {
    let decoder = this.#decoder;
    const goesOn = !!idl.dictionary(options).stream;
    let bytes = input === undefined ? new Uint8Array(0) : idl.bytesOf(input);
    if (goesOn || bytes.length > PART) decoder ??= host.newDecoder(this.#encoding, this.#ignoreBOM);
    this.#decoder = goesOn ? decoder : null;
    if (decoder === null) return host.decodeWhole(this.#encoding, this.#ignoreBOM, bytes, this.#fatal);
    let text = "";
    for (; bytes.length > PART; bytes = bytes.subarray(PART)) {
      text += host.decode(decoder, bytes.subarray(0, PART), this.#fatal, false);
    }
    return text + host.decode(decoder, bytes, this.#fatal, !goesOn);
  }
}
idl.shape(TextDecoder);

const encoders = idl.slot("TextEncoder");

class TextEncoder {
  constructor() { encoders.set(this, "utf-8"); }
  get encoding() { return encoders.get(this); }

  encode(text = "") {
    return host.encodeUtf8(`${text}`);
  }

  encodeInto(text, target) {
    text = `${text}`;
    if (!(target instanceof Uint8Array)) throw new TypeError("The destination must be a Uint8Array");
    // No code unit takes less than a byte. One more keeps the last pair whole.
    const bytes = host.encodeUtf8(text.slice(0, target.length + 1));
    let written = Math.min(bytes.length, target.length);
    while ((bytes[written] & 0xc0) === 0x80) written--;
    const whole = bytes.subarray(0, written);
    if (written > 0) target.set(whole);
    return { read: host.countUnits(whole), written };
  }
}
idl.shape(TextEncoder);

return { TextDecoder, TextEncoder };
