// https://streams.spec.whatwg.org/#ts, and the two transforms of https://encoding.spec.whatwg.org
"use strict";

const { Deferred, callback, highWaterMarkOf, promising, react, readStrategy, underlying } = load("streams/common");
const { ValueSource } = load("streams/source");
const readable = load("streams/readable");
const writable = load("streams/writable");
const controllers = idl.slot("TransformStreamDefaultController");

// What joins the two sides.
class Transform {
  hasBackpressure = true;
  // It settles when that changes.
  change = new Deferred();
  // The outcome of `flush` or `cancel`. Only the first of them to be called runs.
  ending;

  // `methods` has `transform`, `flush` and `cancel`, which give promises.
  constructor(methods, started, writing, reading) {
    this.methods = methods;
    const [readMark, writeMark] = [highWaterMarkOf(reading, 0), highWaterMarkOf(writing, 1)];
    this.sink = new writable.Writable({
      write: (chunk) => this.write(chunk),
      close: () => this.endReadable(() => methods.flush(), () => this.source.close()),
      abort: (reason) => this.endReadable(() => methods.cancel(reason), () => this.source.error(reason)),
      size: writing.size,
    }, writeMark).start(started);
    this.source = new ValueSource({
      pull: () => this.setBackpressure(false).promise,
      cancel: (reason) => this.end(() => methods.cancel(reason), this.sink, (error) => this.stopSink(error), reason),
      size: reading.size,
    }, readMark).start(started);
  }

  setBackpressure(hasBackpressure) {
    this.change.resolve();
    this.hasBackpressure = hasBackpressure;
    return (this.change = new Deferred());
  }

  write(chunk) {
    const transform = () => react(this.methods.transform(chunk), undefined, (error) => {
      this.error(error);
      throw error;
    });
    if (!this.hasBackpressure) return transform();
    return react(this.change.promise, () => {
      if (this.sink.state === "erroring") throw this.sink.storedError;
      return transform();
    });
  }

  endReadable(work, onDone) {
    return this.end(work, this.source.stream, (error) => this.source.error(error), undefined, onDone);
  }

  // Runs `work`, and then ends the `other` side: by `onDone` if all is well, and else by `fail`.
  end(work, other, fail, reason, onDone = () => fail(reason)) {
    if (this.ending !== undefined) return this.ending.promise;
    const ending = (this.ending = new Deferred());
    function onWorked() {
      if (other.state === "errored") return ending.reject(other.storedError);
      onDone();
      ending.resolve();
    }
    react(work(), onWorked, (error) => {
      fail(error);
      ending.reject(error);
    });
    return ending.promise;
  }

  stopSink(error) {
    this.sink.error(error);
    if (this.hasBackpressure) this.setBackpressure(false);
  }

  error(error) {
    this.source.error(error);
    this.stopSink(error);
  }

  enqueue(chunk) {
    this.source.checkOpen();
    try {
      this.source.enqueue(chunk);
    } catch (error) {
      this.stopSink(error);
      throw this.source.stream.storedError;
    }
    if (!this.source.wantsMore && !this.hasBackpressure) this.setBackpressure(true);
  }
}

class TransformStream {
  #readable;
  #writable;

  constructor(given = undefined, writableStrategy = undefined, readableStrategy = undefined) {
    const writing = readStrategy(writableStrategy), reading = readStrategy(readableStrategy);
    given = underlying(given);
    const cancel = promising(callback(given, "cancel"));
    const flush = promising(callback(given, "flush"));
    const { readableType } = given;
    const start = callback(given, "start");
    const transform = promising(callback(given, "transform") ?? ((chunk) => inside.enqueue(chunk)));
    if (readableType !== undefined || given.writableType !== undefined) {
      throw new RangeError("The sides of a TransformStream can have no type");
    }
    const started = new Deferred();
    const methods = { cancel, flush: () => flush(controller), transform: (chunk) => transform(chunk, controller) };
    const inside = new Transform(methods, started.promise, writing, reading);
    const controller = controllers.set(Object.create(TransformStreamDefaultController.prototype), inside);
    this.#readable = readable.streamOf(inside.source);
    this.#writable = writable.streamOf(inside.sink);
    started.resolve(start?.(controller));
  }

  get readable() { return this.#readable; }
  get writable() { return this.#writable; }
}
idl.shape(TransformStream);

class TransformStreamDefaultController {
  constructor() { idl.illegalConstructor(); }
  get desiredSize() { return controllers.get(this).source.desiredSize; }
  enqueue(chunk = undefined) { controllers.get(this).enqueue(chunk); }
  error(error = undefined) { controllers.get(this).error(error); }

  terminate() {
    controllers.get(this).source.close();
    controllers.get(this).stopSink(new TypeError("The TransformStream has been terminated"));
  }
}
idl.shape(TransformStreamDefaultController);

// A stream whose chunks are what `convert` and then `finish` give, unless that is empty.
function converter(convert, finish) {
  const pass = (output, controller) => output.length > 0 && controller.enqueue(output);
  return new TransformStream({
    __proto__: null,
    transform: (chunk, controller) => pass(convert(chunk), controller),
    flush: (controller) => pass(finish(), controller),
  });
}

class TextDecoderStream {
  #decoder;
  #stream;

  constructor(label = "utf-8", options = undefined) {
    const decoder = (this.#decoder = new (load("encoding").TextDecoder)(label, options));
    this.#stream = converter((chunk) => decoder.decode(idl.bytesOf(chunk), { stream: true }), () => decoder.decode());
  }

  get encoding() { return this.#decoder.encoding; }
  get fatal() { return this.#decoder.fatal; }
  get ignoreBOM() { return this.#decoder.ignoreBOM; }
  get readable() { return this.#stream.readable; }
  get writable() { return this.#stream.writable; }
}
idl.shape(TextDecoderStream);

class TextEncoderStream {
  // The first half of a pair, with which the last chunk ended.
  #half = "";
  #stream = converter((chunk) => this.#encode(`${this.#half}${chunk}`), () => host.encodeUtf8(this.#half));

  #encode(text) {
    this.#half = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.at(-1) : "";
    return host.encodeUtf8(text.slice(0, text.length - this.#half.length));
  }

  get encoding() { return this.#stream && "utf-8"; }
  get readable() { return this.#stream.readable; }
  get writable() { return this.#stream.writable; }
}
idl.shape(TextEncoderStream);

return { TextDecoderStream, TextEncoderStream, TransformStream, TransformStreamDefaultController };
