// https://w3c.github.io/FileAPI/#blob-section
"use strict";

const { bytesOf, dictionary, promised } = idl;
// Its bytes, which never change and may be part of another's, and its type.
const blobs = idl.slot("Blob");
const files = idl.slot("File");

// The most bytes in a chunk of `stream()`.
const CHUNK = 65536;

const mediaType = (text) => (/^[ -~]*$/.test(text) ? text.toLowerCase() : "");
const make = (Class, bytes, type) => blobs.set(Object.create(Class.prototype), { bytes, type });

function readParts(parts) {
  return idl.sequence(parts, (part) => (blobs.has(part) || idl.isBufferSource(part) ? part : `${part}`));
}

function contents(parts, options) {
  const endings = idl.enumeration(options.endings, "endings", ["transparent", "native"]);
  const { type = "" } = options;
  const lowered = mediaType(`${type}`);
  const pieces = parts.map((part) => {
    if (typeof part !== "string") return blobs.has(part) ? blobs.get(part).bytes : bytesOf(part);
    return host.encodeUtf8(endings === "native" ? part.replace(/\r\n?/g, "\n") : part);
  });
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return { bytes, type: lowered };
}

// A `[Clamp] long long`, in which a half goes to the even side.
function position(value) {
  if (value === undefined) return value;
  const number = +value;
  return Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
}

const textOf = (blob) => new (load("encoding").TextDecoder)().decode(blobs.get(blob).bytes);

class Blob {
  constructor(parts = [], options = undefined) {
    blobs.set(this, contents(readParts(parts), dictionary(options)));
  }

  get size() { return blobs.get(this).bytes.length; }
  get type() { return blobs.get(this).type; }

  slice(start = undefined, end = undefined, type = "") {
    return make(Blob, blobs.get(this).bytes.subarray(position(start), position(end)), mediaType(`${type}`));
  }

  stream() {
    let { bytes } = blobs.get(this);
    function pull(controller) {
      if (bytes.length > 0) controller.enqueue(bytes.slice(0, CHUNK));
      bytes = bytes.subarray(CHUNK);
      if (bytes.length > 0) return;
      controller.close();
      controller.byobRequest?.respond(0);
    }
    return new (load("streams/readable").ReadableStream)({ __proto__: null, type: "bytes", pull });
  }

  text() { return promised(() => Promise.resolve(textOf(this))); }
  arrayBuffer() { return promised(() => Promise.resolve(blobs.get(this).bytes.slice().buffer)); }
  bytes() { return promised(() => Promise.resolve(blobs.get(this).bytes.slice())); }
}
idl.shape(Blob);
idl.showing(Blob, ["size", "type"]);

class File extends Blob {
  constructor(parts, name, options = undefined) {
    idl.required(arguments, 2);
    parts = readParts(parts);
    name = `${name}`.toWellFormed();
    super(parts, options);
    const { lastModified = Date.now() } = dictionary(options);
    files.set(this, { name, lastModified: Number.isFinite(+lastModified) ? Math.trunc(+lastModified) : 0 });
  }

  get name() { return files.get(this).name; }
  get lastModified() { return files.get(this).lastModified; }
}
idl.shape(File);
idl.showing(File, ["size", "type", "name", "lastModified"]);

function save(blob) {
  const { bytes, type } = blobs.get(blob);
  const isWhole = bytes.length === bytes.buffer.byteLength;
  return { bytes: isWhole ? bytes : bytes.slice(), type, file: files.has(blob) ? files.get(blob) : null };
}

const revive = ({ bytes, type, file }) => (file ? files.set(make(File, bytes, type), file) : make(Blob, bytes, type));

// The blob behind each URL from `URL.createObjectURL`.
const addresses = new Map();

function addressOf(blob) {
  blobs.get(blob);
  const address = `blob:null/${load("crypto").crypto.randomUUID()}`;
  addresses.set(address, blob);
  return address;
}

return { Blob, File, addressOf, addresses, revive, save, textOf };
