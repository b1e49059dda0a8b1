// What every interface needs of Web IDL: https://webidl.spec.whatwg.org/#js-binding
"use strict";

// The name of each interface, by its prototype.
const interfaces = new Map();

const isObject = (value) => Object(value) === value;
const domError = (name, message) => new (load("exception").DOMException)(message, name);

// Gives a class the shape of an interface: enumerable members, a tag, and constants.
function shape(Class, constants = {}) {
  for (const holder of [Class, Class.prototype]) {
    const kept = holder === Class ? ["length", "name", "prototype"] : ["constructor"];
    for (const key of Object.getOwnPropertyNames(holder)) {
      if (!kept.includes(key)) Object.defineProperty(holder, key, { enumerable: true });
    }
    for (const [key, value] of Object.entries(constants)) {
      Object.defineProperty(holder, key, { value, enumerable: true });
    }
  }
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
  interfaces.set(Class.prototype, Class.name);
}

// The name of the nearest interface that an object inherits from.
function interfaceOf(object) {
  while ((object = Object.getPrototypeOf(object)) !== null) {
    if (interfaces.has(object)) return interfaces.get(object);
  }
}

// A hidden field for the instances of one interface, which other scripts here can be given access to.
function slot(name) {
  // A constructor that returns its argument has the private field added to that object.
  class Slot extends class { constructor(object) { return object; } } {
    #value;

    constructor(object, value) {
      super(object);
      this.#value = value;
    }

    static has = (object) => isObject(object) && #value in object;
    static set = (object, value) => new Slot(object, value);
    static get = (object) => {
      if (!Slot.has(object)) throw new TypeError(`The value is not of type ${name}`);
      return object.#value;
    };
  }
  return Slot;
}

function illegalConstructor() {
  throw new TypeError("Illegal constructor");
}

function required(given, count) {
  if (given.length >= count) return;
  throw new TypeError(count === 1 ? "1 argument is required" : `${count} arguments are required`);
}

function dictionary(value, name = "The options") {
  if (value == null) return { __proto__: null };
  if (!isObject(value)) throw new TypeError(`${name} must be an object`);
  return value;
}

function sequence(value, convert = (item) => item) {
  if (!isObject(value)) throw new TypeError("The value is not an iterable object");
  const items = [];
  for (const item of value) items.push(convert(item));
  return items;
}

function enumeration(value, name, choices) {
  if (value === undefined || choices.includes((value = `${value}`))) return value;
  throw new TypeError(`The ${name} must be ${choices.join(" or ")}, not ${value}`);
}

// An `[EnforceRange] unsigned long long`.
function count(value, name) {
  const number = Math.trunc(+value) + 0;
  if (number >= 0 && number <= Number.MAX_SAFE_INTEGER) return number;
  throw new TypeError(`The ${name} must be a finite number that is not negative`);
}

const isBufferSource = (value) => ArrayBuffer.isView(value) || (isObject(value) && host.isBuffer(value));

// The bytes of a buffer or a view, in place unless they are shared.
function bytesOf(input) {
  if (!isBufferSource(input)) throw new TypeError("The input must be an ArrayBuffer or a view of one");
  const isView = ArrayBuffer.isView(input);
  const buffer = isView ? input.buffer : input;
  if (buffer.byteLength === 0 || input.byteLength === 0) return new Uint8Array(0);
  const bytes = isView ? new Uint8Array(buffer, input.byteOffset, input.byteLength) : new Uint8Array(input);
  return buffer instanceof ArrayBuffer ? bytes : bytes.slice();
}

// Runs the body of an operation that returns a promise, and so never throws.
function promised(work) {
  try {
    return work();
  } catch (error) {
    return Promise.reject(error);
  }
}

// Makes it an uncaught error, once the running script has returned.
function report(error) {
  host.queueJob(() => {
    throw error;
  });
}

// Has the console show these attributes.
function showing(Class, names) {
  const key = Symbol.for("nodejs.util.inspect.custom");
  function value(depth, options, inspect) {
    return `${this.constructor.name} ${inspect(Object.fromEntries(names.map((name) => [name, this[name]])))}`;
  }
  Object.defineProperty(Class.prototype, key, { value, writable: true, configurable: true });
}

return {
  bytesOf, count, dictionary, domError, enumeration, illegalConstructor, interfaceOf, isBufferSource, isObject,
  promised, report, required, sequence, shape, showing, slot,
};
