// https://streams.spec.whatwg.org/#rs
"use strict";

const { dictionary, promised, shape } = idl;
const { Deferred, callback, highWaterMarkOf, promising, react, readStrategy, resolved, underlying } =
  load("streams/common");
const { Reader, ValueSource } = load("streams/source");
const readables = idl.slot("ReadableStream");
const controllers = idl.slot("ReadableStreamDefaultController");
const readers = idl.slot("ReadableStreamDefaultReader");
const byobReaders = idl.slot("ReadableStreamBYOBReader");
const iterators = idl.slot("ReadableStream AsyncIterator");

const streamOf = (source) => readables.set(Object.create(ReadableStream.prototype), source.stream);

function readPipeOptions(options) {
  const { preventAbort, preventCancel, preventClose, signal } = dictionary(options);
  const abort = signal === undefined ? undefined : load("abort").signals.get(signal);
  return { preventAbort, preventCancel, preventClose, abort };
}

function pipe(stream, writable, options) {
  const { writables } = load("streams/writable");
  return load("streams/pipe").pipe(stream, writables.get(writable), readPipeOptions(options));
}

class ReadableStream {
  constructor(given = undefined, givenStrategy = undefined) {
    const strategy = readStrategy(givenStrategy);
    given = underlying(given);
    const size = given.autoAllocateChunkSize;
    const autoAllocation = size === undefined ? size : idl.count(size, "autoAllocateChunkSize");
    const cancel = promising(callback(given, "cancel"));
    const pull = promising(callback(given, "pull"));
    const start = callback(given, "start");
    const methods = { cancel, pull: () => pull(controller), size: strategy.size };
    let source, controller;
    if (idl.enumeration(given.type, "type", ["bytes"]) === undefined) {
      source = new ValueSource(methods, highWaterMarkOf(strategy, 1));
      controller = controllers.set(Object.create(ReadableStreamDefaultController.prototype), source);
    } else {
      if (strategy.size !== undefined) throw new RangeError("The strategy of a stream of bytes can have no size");
      const { ByteSource, controllerOf } = load("streams/bytes");
      source = new ByteSource(methods, highWaterMarkOf(strategy, 0));
      if (autoAllocation === 0) throw new TypeError("autoAllocateChunkSize must be more than 0");
      source.autoAllocation = autoAllocation;
      controller = controllerOf(source);
    }
    readables.set(this, source.stream);
    source.start(start?.(controller));
  }

  static from(iterable) { return streamOf(sourceOfIterable(iterable)); }

  get locked() { return readables.get(this).reader !== undefined; }

  cancel(reason = undefined) {
    return promised(() => {
      readables.get(this).checkUnlocked();
      return readables.get(this).cancel(reason);
    });
  }

  getReader(options = undefined) {
    readables.get(this);
    const mode = idl.enumeration(dictionary(options).mode, "mode", ["byob"]);
    return mode === undefined ? new ReadableStreamDefaultReader(this) : new ReadableStreamBYOBReader(this);
  }

  pipeThrough(pair, options = undefined) {
    const stream = readables.get(this);
    const { readable } = dictionary(pair);
    readables.get(readable);
    react(pipe(stream, pair.writable, options), undefined, () => {});
    return readable;
  }

  pipeTo(destination, options = undefined) { return promised(() => pipe(readables.get(this), destination, options)); }

  tee() {
    const [first, second] = load("streams/tee").tee(readables.get(this));
    return [streamOf(first), streamOf(second)];
  }

  values(options = undefined) {
    const stream = readables.get(this);
    const { preventCancel } = dictionary(options);
    const state = { reader: new Reader(stream), preventCancel, isFinished: false, last: undefined };
    return iterators.set(Object.create(iteratorPrototype), state);
  }
}
shape(ReadableStream);
idl.showing(ReadableStream, ["locked"]);
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values, writable: true, configurable: true,
});

function checkResult(result) {
  if (!idl.isObject(result)) throw new TypeError("An iterator's result must be an object");
  return result;
}

function sourceOfIterable(iterable) {
  const asyncMethod = iterable?.[Symbol.asyncIterator];
  const method = asyncMethod ?? iterable?.[Symbol.iterator];
  if (typeof method !== "function") throw new TypeError("The value is not iterable");
  const iterator = checkResult(Reflect.apply(method, iterable, []));
  const { next } = iterator;
  const step = promising(() => Reflect.apply(next, iterator, []));
  const stop = promising((reason) => {
    const stopper = iterator.return;
    return stopper == null ? {} : Reflect.apply(stopper, iterator, [reason]);
  });
  function onResult(result) {
    if (checkResult(result).done) source.close();
    else if (asyncMethod == null) return react(resolved(result.value), (value) => source.enqueue(value));
    else source.enqueue(result.value);
  }
  const methods = { pull: () => react(step(), onResult), cancel: (reason) => react(stop(reason), checkResult) };
  const source = new ValueSource(methods, 0);
  return source.start();
}

// Runs `step` once the iterator's earlier calls have settled.
function inTurn(iterator, step) {
  return promised(() => {
    const state = iterators.get(iterator);
    const run = () => step(state);
    return (state.last = state.last === undefined ? run() : react(state.last, run, run));
  });
}

function nextChunk(state) {
  if (state.isFinished) return resolved({ value: undefined, done: true });
  const outcome = new Deferred();
  function finish() {
    state.isFinished = true;
    state.reader.release();
    return outcome;
  }
  state.reader.read({
    chunk: (value) => outcome.resolve({ value, done: false }),
    close: () => finish().resolve({ value: undefined, done: true }),
    error: (error) => finish().reject(error),
  });
  return outcome.promise;
}

function leave(state, value) {
  const { reader, isFinished, preventCancel } = state;
  state.isFinished = true;
  const cancelled = isFinished || preventCancel ? resolved() : reader.owned.cancel(value);
  reader.release();
  return react(cancelled, () => ({ value, done: true }));
}

const iteratorPrototype = {
  __proto__: Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype)),
  next() { return inTurn(this, nextChunk); },
  return(value) { return inTurn(this, (state) => leave(state, value)); },
};
Object.defineProperty(iteratorPrototype, Symbol.toStringTag, { value: "ReadableStream AsyncIterator", configurable: true });

// A request for a chunk, with the promise of its result.
class Read extends Deferred {
  chunk(value) { this.resolve({ value, done: false }); }
  close(value) { this.resolve({ value, done: true }); }
  error(error) { this.reject(error); }
}

class ReadableStreamDefaultReader {
  constructor(stream) { readers.set(this, new Reader(readables.get(stream))); }
  get closed() { return promised(() => readers.get(this).closed.promise); }
  cancel(reason = undefined) { return promised(() => readers.get(this).owned.cancel(reason)); }
  releaseLock() { readers.get(this).release(); }

  read() {
    return promised(() => {
      const read = new Read();
      readers.get(this).read(read);
      return read.promise;
    });
  }
}
shape(ReadableStreamDefaultReader);

class ReadableStreamBYOBReader {
  constructor(stream) { byobReaders.set(this, new Reader(readables.get(stream), true)); }
  get closed() { return promised(() => byobReaders.get(this).closed.promise); }
  cancel(reason = undefined) { return promised(() => byobReaders.get(this).owned.cancel(reason)); }
  releaseLock() { byobReaders.get(this).release(); }

  read(view, options = undefined) {
    return promised(() => {
      const reader = byobReaders.get(this);
      load("streams/bytes").checkView(view);
      const { min = 1 } = dictionary(options);
      const least = idl.count(min, "min");
      if (view.byteLength === 0 || least === 0) throw new TypeError("A read must be of at least one element");
      if (least > (view.length ?? view.byteLength)) throw new RangeError("min is more than the view holds");
      const read = new Read();
      reader.readInto(view, least, read);
      return read.promise;
    });
  }
}
shape(ReadableStreamBYOBReader);

class ReadableStreamDefaultController {
  constructor() { idl.illegalConstructor(); }
  get desiredSize() { return controllers.get(this).desiredSize; }

  close() {
    controllers.get(this).checkOpen();
    controllers.get(this).close();
  }

  enqueue(chunk = undefined) {
    controllers.get(this).checkOpen();
    controllers.get(this).enqueue(chunk);
  }

  error(error = undefined) { controllers.get(this).error(error); }
}
shape(ReadableStreamDefaultController);

return {
  ReadableStream, ReadableStreamBYOBReader, ReadableStreamDefaultController, ReadableStreamDefaultReader, streamOf,
};
