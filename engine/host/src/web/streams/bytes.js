// Streams of bytes, which can fill a reader's own buffer: https://streams.spec.whatwg.org/#rbs-controller-class
"use strict";

const { Queue } = load("streams/common");
const { Source } = load("streams/source");
const controllers = idl.slot("ReadableByteStreamController");
const requests = idl.slot("ReadableStreamBYOBRequest");

const take = (buffer) => buffer.transferToFixedLength();

function checkView(view) {
  if (!ArrayBuffer.isView(view) || !(view.buffer instanceof ArrayBuffer)) {
    throw new TypeError("The value must be a view of an ArrayBuffer");
  }
  if (view.buffer.detached) throw new TypeError("The view's buffer is detached");
}

// A buffer that waits to be filled. `reader` is "byob", "default" if it was allocated here, or "none" once released.
class Target {
  filled = 0;

  constructor(view, least, reader) {
    this.View = globalThis[view[Symbol.toStringTag]] ?? DataView;
    this.unit = this.View.BYTES_PER_ELEMENT ?? 1;
    this.least = least * this.unit;
    this.offset = view.byteOffset;
    this.length = view.byteLength;
    this.buffer = take(view.buffer);
    this.capacity = this.buffer.byteLength;
    this.reader = reader;
  }

  get rest() { return new Uint8Array(this.buffer, this.offset + this.filled, this.length - this.filled); }
  copyOfLast(count) { return new Uint8Array(this.buffer, this.offset + this.filled - count, count).slice(); }
  intoView() { return new this.View(take(this.buffer), this.offset, this.filled / this.unit); }
}

class ByteSource extends Source {
  hasBytes = true;
  // Each entry is `{ bytes }`, with what is left of a chunk.
  queue = new Queue();
  queuedSize = 0;
  targets = new Queue();
  // The state behind the current `byobRequest`.
  request = null;
  autoAllocation;

  clear() {
    this.withdrawRequest();
    this.targets.drain();
    this.queue.drain();
    this.queuedSize = 0;
  }

  forgetReader() {
    const { first } = this.targets;
    if (first === undefined) return;
    first.reader = "none";
    this.targets.drain();
    this.targets.push(first);
  }

  get byobRequest() {
    if (this.request === null && this.targets.length > 0) {
      this.request = { source: this, view: this.targets.first.rest };
      this.request.object = requests.set(Object.create(ReadableStreamBYOBRequest.prototype), this.request);
    }
    return this.request?.object ?? null;
  }

  withdrawRequest() {
    if (this.request !== null) this.request = this.request.source = this.request.view = null;
  }

  store(bytes) {
    this.queue.push({ bytes });
    this.queuedSize += bytes.length;
  }

  // What has been written for a reader that is gone is kept for the next one.
  salvage() {
    const target = this.targets.shift();
    if (target.filled > 0) this.store(target.copyOfLast(target.filled));
  }

  giveStored(request) {
    const { bytes } = this.queue.shift();
    this.queuedSize -= bytes.length;
    this.refill();
    request.chunk(bytes);
  }

  // Moves stored bytes into it. Returns whether it has enough.
  fill(target) {
    const most = Math.min(target.filled + this.queuedSize, target.length);
    const aligned = most - (most % target.unit);
    const end = aligned >= target.least ? aligned : most;
    while (target.filled < end) {
      const head = this.queue.first;
      const count = Math.min(end - target.filled, head.bytes.length);
      target.rest.set(head.bytes.subarray(0, count));
      head.bytes = head.bytes.subarray(count);
      if (head.bytes.length === 0) this.queue.shift();
      this.queuedSize -= count;
      target.filled += count;
    }
    return aligned >= target.least;
  }

  // Adds to `ready` the targets that the stored bytes complete. Only then are any handed over, which may run a script.
  fillAndGive(ready = []) {
    while (this.targets.length > 0 && this.queuedSize > 0 && this.fill(this.targets.first)) {
      ready.push(this.targets.shift());
    }
    this.give(ready);
  }

  give(targets) {
    const { stream } = this;
    for (const target of targets) {
      if (stream.pendingReads === 0) return;
      stream.reader.requests.shift()[stream.state === "closed" ? "close" : "chunk"](target.intoView());
    }
  }

  read(request) {
    if (this.queuedSize > 0) return this.giveStored(request);
    try {
      if (this.autoAllocation) this.targets.push(new Target(new Uint8Array(this.autoAllocation), 1, "default"));
    } catch (error) {
      return request.error(error);
    }
    this.stream.reader.requests.push(request);
    this.pullIfNeeded();
  }

  readInto(view, least, request) {
    const target = new Target(view, least, "byob");
    const isFirst = this.targets.length === 0;
    if (isFirst && this.stream.state === "closed") return request.close(target.intoView());
    if (isFirst && this.queuedSize > 0) {
      if (this.fill(target)) {
        this.refill();
        return request.chunk(target.intoView());
      }
      if (this.isClosing) return request.error(this.failUnfinished());
    }
    this.targets.push(target);
    this.stream.reader.requests.push(request);
    if (isFirst) this.pullIfNeeded();
  }

  failUnfinished() {
    const error = new TypeError("The stream has ended with too few bytes for the view");
    this.error(error);
    return error;
  }

  enqueue(chunk) {
    if (!this.isOpen) return;
    const { byteOffset, byteLength } = chunk;
    const bytes = new Uint8Array(take(chunk.buffer), byteOffset, byteLength);
    const { first } = this.targets;
    if (first !== undefined) {
      first.buffer = take(first.buffer);
      this.withdrawRequest();
      if (first.reader === "none") this.salvage();
    }
    const { stream } = this;
    const hasDefaultRead = () => stream.pendingReads > 0 && !stream.reader.isByob;
    while (hasDefaultRead() && this.queuedSize > 0) this.giveStored(stream.reader.requests.shift());
    if (hasDefaultRead()) {
      if (this.targets.length > 0) this.targets.shift();
      stream.reader.requests.shift().chunk(bytes);
    } else {
      this.store(bytes);
      if (stream.reader?.isByob) this.fillAndGive();
    }
    this.pullIfNeeded();
  }

  close() {
    if (!this.isOpen) return;
    const { first } = this.targets;
    if (this.queuedSize > 0) this.isClosing = true;
    else if (first !== undefined && first.filled % first.unit !== 0) throw this.failUnfinished();
    else this.finish();
  }

  // `count` bytes have been written to the first target. Its memory is now in `view`, if there is one.
  respond(count, view = undefined) {
    const target = this.targets.first;
    const isClosed = this.stream.state === "closed";
    if (isClosed !== (count === 0)) throw new TypeError("A response must be empty if the stream is closed, and only then");
    if (view && (view.byteOffset !== target.offset + target.filled || view.buffer.byteLength !== target.capacity)) {
      throw new RangeError("The view must be of the same part of the same memory as the request's");
    }
    if (target.filled + count > target.length) throw new RangeError("The response is longer than the request");
    target.buffer = take((view ?? target).buffer);
    this.withdrawRequest();
    target.filled += count;
    if (isClosed) {
      this.giveLast();
    } else if (target.reader === "none") {
      this.salvage();
      this.fillAndGive();
    } else if (target.filled >= target.least) {
      this.complete();
    }
    this.pullIfNeeded();
  }

  giveLast() {
    if (this.targets.first.reader === "none") this.targets.shift();
    if (!this.stream.reader?.isByob) return;
    this.give(Array.from({ length: this.stream.pendingReads }, () => this.targets.shift()));
  }

  // Part of an element is kept for the next read.
  complete() {
    const target = this.targets.shift();
    const extra = target.filled % target.unit;
    if (extra > 0) this.store(target.copyOfLast(extra));
    target.filled -= extra;
    this.fillAndGive([target]);
  }
}

class ReadableByteStreamController {
  constructor() { idl.illegalConstructor(); }
  get byobRequest() { return controllers.get(this).byobRequest; }
  get desiredSize() { return controllers.get(this).desiredSize; }

  close() {
    controllers.get(this).checkOpen();
    controllers.get(this).close();
  }

  enqueue(chunk) {
    const source = controllers.get(this);
    checkView(chunk);
    if (chunk.byteLength === 0) throw new TypeError("The chunk is empty");
    source.checkOpen();
    source.enqueue(chunk);
  }

  error(error = undefined) { controllers.get(this).error(error); }
}
idl.shape(ReadableByteStreamController);

function sourceOf(request) {
  const { source } = requests.get(request);
  if (source === null) throw new TypeError("The request has been answered or withdrawn");
  return source;
}

class ReadableStreamBYOBRequest {
  constructor() { idl.illegalConstructor(); }
  get view() { return requests.get(this).view; }

  respond(count) {
    count = idl.count(count, "number of bytes");
    const source = sourceOf(this);
    checkView(source.request.view);
    source.respond(count);
  }

  respondWithNewView(view) {
    checkView(view);
    sourceOf(this).respond(view.byteLength, view);
  }
}
idl.shape(ReadableStreamBYOBRequest);

const controllerOf = (source) => controllers.set(Object.create(ReadableByteStreamController.prototype), source);

return { ByteSource, ReadableByteStreamController, ReadableStreamBYOBRequest, checkView, controllerOf };
