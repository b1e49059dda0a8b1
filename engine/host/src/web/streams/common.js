// What all streams use: promises, queues and queuing strategies. https://streams.spec.whatwg.org/#qs
"use strict";

const { then } = Promise.prototype;
const nothing = () => {};

// It does not look at `then`, which a script may have replaced.
const react = (promise, onValue, onError = undefined) => Reflect.apply(then, promise, [onValue, onError]);
const resolved = (value) => new Promise((resolve) => resolve(value));
const rejected = (error) => new Promise((_, reject) => reject(error));

// A promise that is settled from outside. Its rejection is never reported as unhandled if it is `quiet`.
class Deferred {
  isPending = true;
  #resolve;
  #reject;

  constructor(isQuiet = false) {
    this.promise = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    if (isQuiet) react(this.promise, undefined, nothing);
  }

  resolve(value) {
    this.isPending = false;
    this.#resolve(value);
    return this;
  }

  reject(error) {
    this.isPending = false;
    this.#reject(error);
    return this;
  }

  // This one if it can still be rejected, or else a new one.
  rejectAnew(error) {
    return (this.isPending ? this : new Deferred(true)).reject(error);
  }
}

class Queue {
  #first = null;
  #last = null;
  length = 0;
  // The sum of the sizes.
  total = 0;

  get first() { return this.#first?.value; }

  push(value, size = 0) {
    if (!(size >= 0 && size < Infinity)) throw new RangeError("A chunk's size must be finite and not negative");
    const node = { value, size, next: null };
    if (this.length++ === 0) this.#first = node;
    else this.#last.next = node;
    this.#last = node;
    this.total += size;
  }

  shift() {
    const { value, size, next } = this.#first;
    this.#first = next;
    if (--this.length === 0) this.#last = null;
    // Rounding may take it below zero.
    this.total = Math.max(this.total - size, 0);
    return value;
  }

  // Empties it, and then calls `visit` for each value that it had.
  drain(visit = nothing) {
    let node = this.#first;
    this.#first = this.#last = null;
    this.length = this.total = 0;
    for (; node !== null; node = node.next) visit(node.value);
  }
}

// A method of an underlying source, sink or transformer, as a function. It is undefined if there is none.
function callback(holder, name) {
  const method = holder[name];
  if (method === undefined) return undefined;
  if (typeof method !== "function") throw new TypeError(`${name} must be a function`);
  return (...values) => Reflect.apply(method, holder, values);
}

// Makes it give a promise, whatever it returns or throws.
function promising(work = nothing) {
  return (...values) => {
    try {
      return resolved(work(...values));
    } catch (error) {
      return rejected(error);
    }
  };
}

function underlying(value) {
  if (value === null) throw new TypeError("The underlying source, sink or transformer must be an object");
  return idl.dictionary(value, "The underlying source, sink or transformer");
}

function readStrategy(value) {
  const strategy = idl.dictionary(value, "The strategy");
  const mark = strategy.highWaterMark;
  const highWaterMark = mark === undefined ? mark : +mark;
  const { size } = strategy;
  if (size !== undefined && typeof size !== "function") throw new TypeError("size must be a function");
  return { highWaterMark, size: size && ((chunk) => +Reflect.apply(size, undefined, [chunk])) };
}

function highWaterMarkOf(strategy, fallback) {
  const mark = strategy.highWaterMark ?? fallback;
  if (!(mark >= 0)) throw new RangeError("highWaterMark must be a number that is not negative");
  return mark;
}

function requiredMark(options) {
  const { highWaterMark } = idl.dictionary(options);
  if (highWaterMark === undefined) throw new TypeError("highWaterMark is required");
  return +highWaterMark;
}

const byteLength = { size: (chunk) => chunk.byteLength };
const one = { size: () => 1 };
const byteStrategies = idl.slot("ByteLengthQueuingStrategy");
const countStrategies = idl.slot("CountQueuingStrategy");

class ByteLengthQueuingStrategy {
  constructor(options) { byteStrategies.set(this, { highWaterMark: requiredMark(options), ...byteLength }); }
  get highWaterMark() { return byteStrategies.get(this).highWaterMark; }
  get size() { return byteStrategies.get(this).size; }
}
idl.shape(ByteLengthQueuingStrategy);

class CountQueuingStrategy {
  constructor(options) { countStrategies.set(this, { highWaterMark: requiredMark(options), ...one }); }
  get highWaterMark() { return countStrategies.get(this).highWaterMark; }
  get size() { return countStrategies.get(this).size; }
}
idl.shape(CountQueuingStrategy);

return {
  ByteLengthQueuingStrategy, CountQueuingStrategy, Deferred, Queue, callback, highWaterMarkOf, nothing, promising, react,
  readStrategy, rejected, resolved, underlying,
};
