// https://html.spec.whatwg.org/multipage/structured-data.html#structuredserializeinternal
"use strict";

const ERRORS = { __proto__: null, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const TYPED_ARRAYS = {
  Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array,
  Float16Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array,
};

function refuse(message) {
  throw new (load("DOMException"))(message, "DataCloneError");
}

function refuseValue(value) {
  const name = Object(value) === value && typeof value !== "function"
    ? `#<${Object.prototype.toString.call(value).slice(8, -1)}>`
    : String(value);
  refuse(`${name} could not be cloned.`);
}

function define(object, key, value, enumerable) {
  if (enumerable && !(key in object)) object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}

function unbox(box) {
  for (const type of [Number, String, Boolean, BigInt]) {
    try {
      return type.prototype.valueOf.call(box);
    } catch {
      // It is of another type.
    }
  }
  refuseValue(box);
}

// `copies` maps each object that has been met to its copy.
function copy(value, copies) {
  if (typeof value === "symbol") refuseValue(value);
  if (Object(value) !== value) return value;
  let result = copies.get(value);
  if (result !== undefined) return result;
  const type = host.classOf(value);
  copies.set(value, result = emptyCopy(value, type, copies));
  if (type === "Map") {
    for (const [key, item] of [...Map.prototype.entries.call(value)]) result.set(copy(key, copies), copy(item, copies));
  } else if (type === "Set") {
    for (const item of [...Set.prototype.values.call(value)]) result.add(copy(item, copies));
  } else if (type === "Error") {
    for (const key of ["message", "stack", "cause"]) {
      if (Object.hasOwn(value, key)) define(result, key, copy(value[key], copies), false);
    }
  } else if (type === "Array" || type === "Object") {
    for (const key of Object.keys(value)) {
      if (Object.hasOwn(value, key)) define(result, key, copy(value[key], copies), true);
    }
  }
  return result;
}

function emptyCopy(value, type, copies) {
  switch (type) {
    case "Object": return {};
    case "Array": return new Array(value.length);
    case "Map": return new Map();
    case "Set": return new Set();
    case "Date": return new Date(value);
    case "RegExp": return new RegExp(value);
    case "Boxed": return Object(unbox(value));
    case "Error": return new (ERRORS[value.name] ?? Error)();
    case "Buffer": return copyBuffer(value);
    case "DataView": return new DataView(copy(value.buffer, copies), value.byteOffset, value.byteLength);
    case "TypedArray":
      return new TYPED_ARRAYS[value[Symbol.toStringTag]](copy(value.buffer, copies), value.byteOffset, value.length);
    default: refuseValue(value);
  }
}

function copyBuffer(buffer) {
  if (buffer instanceof SharedArrayBuffer) return buffer;
  if (buffer.detached) refuse("An ArrayBuffer is detached and could not be cloned.");
  const result = new ArrayBuffer(buffer.byteLength, buffer.resizable ? { maxByteLength: buffer.maxByteLength } : {});
  new Uint8Array(result).set(new Uint8Array(buffer));
  return result;
}

function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw new TypeError("1 argument is required");
  const transferred = [...(options?.transfer ?? [])];
  if (new Set(transferred).size < transferred.length) refuse("An ArrayBuffer is listed twice for transfer.");
  if (!transferred.every((buffer) => buffer instanceof ArrayBuffer && !buffer.detached)) {
    refuse("Only an ArrayBuffer that is not detached can be transferred.");
  }
  const result = copy(value, new Map());
  for (const buffer of transferred) buffer.transfer(0);
  return result;
}

return { structuredClone };
