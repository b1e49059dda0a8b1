// The inside of a readable stream: its state, its reader, and the source that fills it.
// https://streams.spec.whatwg.org/#rs-all-abstract-ops
//
// A request for a chunk is an object with the methods `chunk`, `close` and `error`, one of which is called once.
"use strict";

const { Deferred, Queue, nothing, react, rejected, resolved } = load("streams/common");

class Readable {
  // "readable", "closed" or "errored".
  state = "readable";
  storedError;
  reader;
  source;

  get pendingReads() { return this.reader?.requests.length ?? 0; }

  cancel(reason) {
    if (this.state === "closed") return resolved();
    if (this.state === "errored") return rejected(this.storedError);
    this.close();
    if (this.reader?.isByob) this.reader.requests.drain((request) => request.close());
    return react(this.source.cancel(reason), nothing);
  }

  close() {
    this.state = "closed";
    this.reader?.closed.resolve();
    if (this.reader?.isByob === false) this.reader.requests.drain((request) => request.close());
  }

  error(error) {
    this.state = "errored";
    this.storedError = error;
    this.reader?.closed.reject(error);
    this.reader?.requests.drain((request) => request.error(error));
  }

  checkUnlocked() {
    if (this.reader !== undefined) throw new TypeError("The ReadableStream is locked");
  }
}

class Reader {
  requests = new Queue();
  closed = new Deferred(true);

  constructor(stream, isByob = false) {
    stream.checkUnlocked();
    if (isByob && !stream.source.hasBytes) throw new TypeError("Only a stream of bytes can have a BYOB reader");
    this.stream = stream;
    this.isByob = isByob;
    stream.reader = this;
    if (stream.state === "closed") this.closed.resolve();
    if (stream.state === "errored") this.closed.reject(stream.storedError);
  }

  // Its stream, unless it has been released.
  get owned() {
    if (this.stream === undefined) throw new TypeError("The reader has been released");
    return this.stream;
  }

  read(request) {
    const { state, storedError, source } = this.owned;
    if (state === "closed") request.close();
    else if (state === "errored") request.error(storedError);
    else source.read(request);
  }

  readInto(view, least, request) {
    const { state, storedError, source } = this.owned;
    if (state === "errored") request.error(storedError);
    else source.readInto(view, least, request);
  }

  release() {
    if (this.stream === undefined) return;
    const error = new TypeError("The reader has been released");
    this.closed = this.closed.rejectAnew(error);
    this.stream.source.forgetReader();
    this.stream = this.stream.reader = undefined;
    this.requests.drain((request) => request.error(error));
  }
}

// What the two kinds of controller share: when to ask the underlying source for more.
class Source {
  stream = new Readable();
  highWaterMark;
  hasBytes = false;
  isStarted = false;
  isPulling = false;
  pullsAgain = false;
  isClosing = false;

  // `methods` has `pull` and `cancel`, which give promises, and perhaps `size`.
  constructor(methods, highWaterMark) {
    this.methods = methods;
    this.highWaterMark = highWaterMark;
    this.stream.source = this;
  }

  // `outcome` is what the underlying source's `start` has returned.
  start(outcome = undefined) {
    const onStarted = () => {
      this.isStarted = true;
      this.pullIfNeeded();
    };
    react(resolved(outcome), onStarted, (error) => this.error(error));
    return this;
  }

  get isOpen() { return !this.isClosing && this.stream.state === "readable"; }
  get wantsMore() { return this.isOpen && this.isStarted && (this.stream.pendingReads > 0 || this.desiredSize > 0); }

  get desiredSize() {
    const { state } = this.stream;
    return state === "errored" ? null : state === "closed" ? 0 : this.highWaterMark - this.queuedSize;
  }

  checkOpen() {
    if (!this.isOpen) throw new TypeError("The ReadableStream is closed, closing or errored");
  }

  pullIfNeeded() {
    if (!this.wantsMore) return;
    if (this.isPulling) {
      this.pullsAgain = true;
      return;
    }
    this.isPulling = true;
    const onPulled = () => {
      const { pullsAgain } = this;
      this.isPulling = this.pullsAgain = false;
      if (pullsAgain) this.pullIfNeeded();
    };
    react(this.methods.pull(), onPulled, (error) => this.error(error));
  }

  finish() {
    this.methods = undefined;
    this.stream.close();
  }

  // Follows the taking of a chunk from the queue.
  refill() {
    if (this.isClosing && this.queue.length === 0) this.finish();
    else this.pullIfNeeded();
  }

  error(error) {
    if (this.stream.state !== "readable") return;
    this.clear();
    this.methods = undefined;
    this.stream.error(error);
  }

  cancel(reason) {
    this.clear();
    const outcome = this.methods.cancel(reason);
    this.methods = undefined;
    return outcome;
  }

  forgetReader() {}
}

class ValueSource extends Source {
  queue = new Queue();

  get queuedSize() { return this.queue.total; }
  clear() { this.queue.drain(); }

  read(request) {
    if (this.queue.length === 0) {
      this.stream.reader.requests.push(request);
      this.pullIfNeeded();
      return;
    }
    const chunk = this.queue.shift();
    this.refill();
    request.chunk(chunk);
  }

  enqueue(chunk) {
    if (!this.isOpen) return;
    if (this.stream.pendingReads > 0) {
      this.stream.reader.requests.shift().chunk(chunk);
    } else {
      try {
        this.queue.push(chunk, this.methods.size?.(chunk) ?? 1);
      } catch (error) {
        this.error(error);
        throw error;
      }
    }
    this.pullIfNeeded();
  }

  close() {
    if (!this.isOpen) return;
    this.isClosing = true;
    if (this.queue.length === 0) this.finish();
  }
}

return { Reader, Source, ValueSource };
