// https://streams.spec.whatwg.org/#ws
"use strict";

const { promised, shape } = idl;
const { Deferred, Queue, callback, highWaterMarkOf, promising, react, readStrategy, rejected, resolved, underlying } =
  load("streams/common");
const writables = idl.slot("WritableStream");
const controllers = idl.slot("WritableStreamDefaultController");
const writers = idl.slot("WritableStreamDefaultWriter");

// In the queue, after the last chunk.
const END = Symbol();

// A stream together with its controller.
class Writable {
  // "writable", "erroring" while the sink finishes what it has begun, "errored" or "closed".
  state = "writable";
  storedError;
  writer;
  highWaterMark;
  isStarted = false;
  hasBackpressure;
  chunks = new Queue();
  // The promises of the writes that have not begun.
  writes = new Queue();
  // The promise of the write or the closing that the sink is working on.
  inFlight;
  // The promise of `close()`, until it has settled.
  closing;
  pendingAbort;
  #signal;

  // `methods` has `write`, `close` and `abort`, which give promises, and perhaps `size`.
  constructor(methods, highWaterMark) {
    this.methods = methods;
    this.highWaterMark = highWaterMark;
    this.hasBackpressure = this.room <= 0;
  }

  // `outcome` is what the underlying sink's `start` has returned.
  start(outcome) {
    const then = (work) => (value) => {
      this.isStarted = true;
      work(value);
    };
    react(resolved(outcome), then(() => this.advance()), then((error) => this.fail(error)));
    return this;
  }

  get signal() { return (this.#signal ??= new (load("abort").Signal)()); }
  get room() { return this.highWaterMark - this.chunks.total; }
  get hasEnded() { return this.state === "closed" || this.state === "errored"; }

  checkUnlocked() {
    if (this.writer !== undefined) throw new TypeError("The WritableStream is locked");
  }

  abort(reason) {
    if (!this.hasEnded) this.signal.abort(load("abort").orDefault(reason));
    // The signal's listeners may have ended it.
    if (this.hasEnded) return resolved();
    if (this.pendingAbort !== undefined) return this.pendingAbort.outcome.promise;
    const outcome = new Deferred(), wasErroring = this.state === "erroring";
    this.pendingAbort = { outcome, reason, wasErroring };
    if (!wasErroring) this.startErroring(reason);
    return outcome.promise;
  }

  close() {
    if (this.hasEnded || this.closing) return rejected(new TypeError("The WritableStream is closed, closing or errored"));
    const { promise } = (this.closing = new Deferred());
    if (this.hasBackpressure && this.state === "writable") this.writer?.ready.resolve();
    this.chunks.push(END);
    this.advance();
    return promise;
  }

  sizeOf(chunk) {
    try {
      return this.methods?.size?.(chunk) ?? 1;
    } catch (error) {
      this.error(error);
      return 1;
    }
  }

  write(chunk, size) {
    if (this.state === "errored") return rejected(this.storedError);
    if (this.closing || this.state === "closed") return rejected(new TypeError("The WritableStream is closed or closing"));
    if (this.state === "erroring") return rejected(this.storedError);
    const outcome = new Deferred();
    this.writes.push(outcome);
    try {
      this.chunks.push(chunk, size);
    } catch (error) {
      this.error(error);
      return outcome.promise;
    }
    this.updateBackpressure();
    this.advance();
    return outcome.promise;
  }

  updateBackpressure() {
    const isFull = this.room <= 0;
    if (this.closing || this.state !== "writable" || isFull === this.hasBackpressure) return;
    this.hasBackpressure = isFull;
    if (this.writer === undefined) return;
    if (isFull) this.writer.ready = new Deferred(true);
    else this.writer.ready.resolve();
  }

  // Gives the sink its next work, if it is free.
  advance() {
    if (!this.isStarted || this.inFlight !== undefined) return;
    if (this.state === "erroring") this.finishErroring();
    else if (this.chunks.first === END) this.sendEnd();
    else if (this.chunks.length > 0) this.sendChunk();
  }

  sendChunk() {
    const outcome = (this.inFlight = this.writes.shift());
    const onWritten = () => {
      this.inFlight = undefined;
      outcome.resolve();
      this.chunks.shift();
      this.updateBackpressure();
      this.advance();
    };
    react(this.methods.write(this.chunks.first), onWritten, (error) => {
      this.inFlight = undefined;
      outcome.reject(error);
      this.fail(error);
    });
  }

  sendEnd() {
    const outcome = (this.inFlight = this.closing);
    this.chunks.shift();
    const closed = this.methods.close();
    this.methods = undefined;
    const onClosed = () => {
      outcome.resolve();
      this.pendingAbort?.outcome.resolve();
      this.inFlight = this.closing = this.pendingAbort = this.storedError = undefined;
      this.state = "closed";
      this.writer?.closed.resolve();
    };
    react(closed, onClosed, (error) => {
      outcome.reject(error);
      this.pendingAbort?.outcome.reject(error);
      this.inFlight = this.closing = this.pendingAbort = undefined;
      this.fail(error);
    });
  }

  error(error) {
    if (this.state === "writable") this.startErroring(error);
  }

  // The sink has refused something.
  fail(error) {
    if (this.state === "writable") this.startErroring(error);
    else this.finishErroring();
  }

  startErroring(error) {
    this.state = "erroring";
    this.storedError = error;
    if (this.writer !== undefined) this.writer.ready = this.writer.ready.rejectAnew(error);
    this.advance();
  }

  finishErroring() {
    const { methods, pendingAbort: abort, storedError } = this;
    this.state = "errored";
    this.methods = this.pendingAbort = undefined;
    this.chunks.drain();
    this.writes.drain((write) => write.reject(storedError));
    const finish = () => {
      this.closing?.reject(storedError);
      this.closing = undefined;
      this.writer?.closed.reject(storedError);
    };
    if (abort === undefined || abort.wasErroring) {
      abort?.outcome.reject(storedError);
      return finish();
    }
    const onAborted = () => {
      abort.outcome.resolve();
      finish();
    };
    react(methods.abort(abort.reason), onAborted, (error) => {
      abort.outcome.reject(error);
      finish();
    });
  }
}

class Writer {
  ready = new Deferred(true);
  closed = new Deferred(true);

  constructor(stream) {
    stream.checkUnlocked();
    this.stream = stream;
    stream.writer = this;
    const { state, storedError } = stream;
    if (state === "erroring" || state === "errored") this.ready.reject(storedError);
    else if (state === "closed" || stream.closing || !stream.hasBackpressure) this.ready.resolve();
    if (state === "closed") this.closed.resolve();
    if (state === "errored") this.closed.reject(storedError);
  }

  // Its stream, unless it has been released.
  get owned() {
    if (this.stream === undefined) throw new TypeError("The writer has been released");
    return this.stream;
  }

  get desiredSize() {
    const { state, room } = this.owned;
    return state === "writable" ? room : state === "closed" ? 0 : null;
  }

  write(chunk) {
    // The strategy's `size` may release it.
    const size = this.owned.sizeOf(chunk);
    return this.owned.write(chunk, size);
  }

  release() {
    if (this.stream === undefined) return;
    const error = new TypeError("The writer has been released");
    this.ready = this.ready.rejectAnew(error);
    this.closed = this.closed.rejectAnew(error);
    this.stream = this.stream.writer = undefined;
  }
}

function unlocked(object) {
  writables.get(object).checkUnlocked();
  return writables.get(object);
}

class WritableStream {
  constructor(given = undefined, givenStrategy = undefined) {
    const strategy = readStrategy(givenStrategy);
    given = underlying(given);
    const abort = promising(callback(given, "abort"));
    const close = promising(callback(given, "close"));
    const start = callback(given, "start");
    const { type } = given;
    const write = promising(callback(given, "write"));
    if (type !== undefined) throw new RangeError("A WritableStream can have no type");
    const methods = { abort, close, write: (chunk) => write(chunk, controller), size: strategy.size };
    const stream = new Writable(methods, highWaterMarkOf(strategy, 1));
    const controller = controllers.set(Object.create(WritableStreamDefaultController.prototype), stream);
    writables.set(this, stream);
    stream.start(start?.(controller));
  }

  get locked() { return writables.get(this).writer !== undefined; }
  abort(reason = undefined) { return promised(() => unlocked(this).abort(reason)); }
  close() { return promised(() => unlocked(this).close()); }
  getWriter() { return new WritableStreamDefaultWriter(this); }
}
shape(WritableStream);
idl.showing(WritableStream, ["locked"]);

class WritableStreamDefaultWriter {
  constructor(stream) { writers.set(this, new Writer(writables.get(stream))); }
  get closed() { return promised(() => writers.get(this).closed.promise); }
  get desiredSize() { return writers.get(this).desiredSize; }
  get ready() { return promised(() => writers.get(this).ready.promise); }
  abort(reason = undefined) { return promised(() => writers.get(this).owned.abort(reason)); }
  close() { return promised(() => writers.get(this).owned.close()); }
  releaseLock() { writers.get(this).release(); }
  write(chunk = undefined) { return promised(() => writers.get(this).write(chunk)); }
}
shape(WritableStreamDefaultWriter);

class WritableStreamDefaultController {
  constructor() { idl.illegalConstructor(); }
  get signal() { return controllers.get(this).signal.object; }
  error(error = undefined) { controllers.get(this).error(error); }
}
shape(WritableStreamDefaultController);

const streamOf = (stream) => writables.set(Object.create(WritableStream.prototype), stream);

return {
  Writable, WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter, Writer, streamOf, writables,
};
