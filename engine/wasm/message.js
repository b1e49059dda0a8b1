// The messages that pass between this package and the module. src/message.rs gives their format, and is the other end.

const [UNDEFINED, NULL, FALSE, TRUE, NUMBER, STRING, BIGINT, KNOWN, ARRAY, OBJECT, MAP, SET, DATE, ERROR, BUFFER] =
  Array(15).keys();

/** @type {Map<string, new (buffer: ArrayBuffer) => ArrayBufferView>} */
const VIEWS = new Map(
  [
    ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
    ...[Float32Array, Float64Array, BigInt64Array, BigUint64Array, DataView],
  ].map((View) => [View.name, View]),
);
const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/** Its built-in class, such as `Map`. Unlike `instanceof`, this works for an object of another realm too. */
const classOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value).slice("[object ".length, -1);

export class Writer {
  #bytes = new Uint8Array(64);
  #view = new DataView(this.#bytes.buffer);
  #length = 0;

  get written() {
    return this.#bytes.subarray(0, this.#length);
  }

  /** Makes room for so many bytes, and gives their offset. It may replace `#bytes` and `#view`. */
  #claim(/** @type {number} */ count) {
    const offset = this.#length;
    if (offset + count > this.#bytes.length) {
      const larger = new Uint8Array(2 * offset + count);
      larger.set(this.written);
      [this.#bytes, this.#view] = [larger, new DataView(larger.buffer)];
    }
    this.#length += count;
    return offset;
  }

  count(/** @type {number} */ count) {
    const offset = this.#claim(4);
    this.#view.setUint32(offset, count, true);
    return this;
  }

  number(/** @type {number} */ number) {
    const offset = this.#claim(8);
    this.#view.setFloat64(offset, number, true);
    return this;
  }

  bytes(/** @type {Uint8Array} */ bytes) {
    const offset = this.count(bytes.length).#claim(bytes.length);
    this.#bytes.set(bytes, offset);
    return this;
  }

  text(/** @type {string} */ text) {
    if (typeof text !== "string") throw new TypeError(`Expected a string, but got ${typeof text}`);
    return this.bytes(new TextEncoder().encode(text));
  }

  #tag(/** @type {number} */ tag) {
    const offset = this.#claim(1);
    this.#bytes[offset] = tag;
    return this;
  }

  #units(/** @type {string} */ string) {
    const offset = this.count(string.length).#claim(2 * string.length);
    for (let index = 0; index < string.length; index++) {
      this.#view.setUint16(offset + 2 * index, string.charCodeAt(index), true);
    }
    return this;
  }

  value(/** @type {unknown} */ value) {
    /** @type {Map<any, number>} */
    const objects = new Map();
    this.#head(value, objects);
    // The loop also visits the objects that are added meanwhile.
    for (const object of objects.keys()) {
      const kind = classOf(object);
      if (kind === "Array" || kind === "Set" || kind === "Map") {
        const items = kind === "Map" ? [...object].flat() : [...object];
        this.count(items.length);
        for (const item of items) this.#head(item, objects);
      } else if (kind === "Object") {
        const entries = Object.entries(object);
        this.count(entries.length);
        for (const [key, item] of entries) this.#units(key).#head(item, objects);
      }
    }
    return this;
  }

  /** @type {(value: any, objects: Map<unknown, number>) => unknown} */
  #head(value, objects) {
    switch (typeof value) {
      case "undefined":
        return this.#tag(UNDEFINED);
      case "boolean":
        return this.#tag(value ? TRUE : FALSE);
      case "number":
        return this.#tag(NUMBER).number(value);
      case "string":
        return this.#tag(STRING).#units(value);
      case "bigint":
        return this.#tag(BIGINT).text(String(value));
    }
    if (value === null) return this.#tag(NULL);
    const known = objects.get(value);
    if (known !== undefined) return this.#tag(KNOWN).count(known);
    objects.set(value, objects.size);
    const kind = classOf(value);
    switch (kind) {
      case "Array":
        return this.#tag(ARRAY);
      case "Object":
        return this.#tag(OBJECT);
      case "Map":
        return this.#tag(MAP);
      case "Set":
        return this.#tag(SET);
      case "Date":
        return this.#tag(DATE).number(value.getTime());
      case "Error":
      case "DOMException":
        return this.#tag(ERROR).text(String(value.name)).text(String(value.message));
      case "ArrayBuffer":
        return this.#tag(BUFFER).text(kind).bytes(new Uint8Array(value));
    }
    if (!VIEWS.has(kind)) throw new TypeError(`Cannot copy a value of the kind ${kind} into the engine`);
    return this.#tag(BUFFER).text(kind).bytes(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  }
}

export class Reader {
  #bytes;
  #view;
  #offset = 0;

  constructor(/** @type {Uint8Array} */ bytes) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  #skip(/** @type {number} */ count) {
    return (this.#offset += count) - count;
  }

  count() {
    return this.#view.getUint32(this.#skip(4), true);
  }

  number() {
    return this.#view.getFloat64(this.#skip(8), true);
  }

  /** A copy, since the message lasts only until the module next runs. */
  bytes() {
    return this.#bytes.slice(this.#skip(this.count()), this.#offset);
  }

  text() {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.bytes());
  }

  // `TextDecoder` would replace lone surrogates.
  #units() {
    let string = "";
    for (let left = this.count(); left > 0; ) {
      const part = Array(Math.min(left, 4096));
      for (let index = 0; index < part.length; index++) part[index] = this.#view.getUint16(this.#skip(2), true);
      string += String.fromCharCode(...part);
      left -= part.length;
    }
    return string;
  }

  /** @returns {any} */
  value() {
    /** @type {object[]} */
    const objects = [];
    const next = () => this.#head(objects);
    const value = next();
    // The loop also visits the objects that are added meanwhile.
    for (const object of objects) {
      if (Array.isArray(object)) {
        for (let left = this.count(); left > 0; left--) object.push(next());
      } else if (object instanceof Set) {
        for (let left = this.count(); left > 0; left--) object.add(next());
      } else if (object instanceof Map) {
        for (let left = this.count(); left > 0; left -= 2) object.set(next(), next());
      } else if (Object.getPrototypeOf(object) === Object.prototype) {
        for (let left = this.count(); left > 0; left--) define(object, this.#units(), next());
      }
    }
    return value;
  }

  #head(/** @type {object[]} */ objects) {
    const tag = this.#bytes[this.#skip(1)];
    switch (tag) {
      case UNDEFINED:
        return undefined;
      case NULL:
        return null;
      case FALSE:
      case TRUE:
        return tag === TRUE;
      case NUMBER:
        return this.number();
      case STRING:
        return this.#units();
      case BIGINT:
        return BigInt(this.text());
      case KNOWN:
        return objects[this.count()];
    }
    const object = this.#object(tag);
    objects.push(object);
    return object;
  }

  #object(/** @type {number} */ tag) {
    switch (tag) {
      case ARRAY:
        return [];
      case OBJECT:
        return {};
      case MAP:
        return new Map();
      case SET:
        return new Set();
      case DATE:
        return new Date(this.number());
    }
    const name = this.text();
    if (tag === ERROR) {
      const error = new (ERRORS.find((Class) => Class.name === name) ?? Error)(this.text());
      return error.name === name ? error : Object.assign(error, { name });
    }
    const { buffer } = this.bytes();
    if (name === "ArrayBuffer") return buffer;
    const View = VIEWS.get(name);
    if (!View) throw new TypeError(`Cannot copy a value of the kind ${name} out of the engine`);
    return new View(buffer);
  }
}

/** Unlike an assignment, it gives a key such as `__proto__` no meaning. */
function define(/** @type {object} */ object, /** @type {string} */ key, /** @type {unknown} */ value) {
  Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}
