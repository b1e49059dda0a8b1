// https://streams.spec.whatwg.org/#readable-stream-pipe-to
"use strict";

const { Deferred, nothing, react, rejected, resolved } = load("streams/common");
const { Reader } = load("streams/source");
const { Writer } = load("streams/writable");

// `from` and `to` are the insides of two streams, and `abort` is that of a signal.
function pipe(from, to, { preventAbort, preventCancel, preventClose, abort }) {
  from.checkUnlocked();
  const writer = new Writer(to), reader = new Reader(from), outcome = new Deferred();
  let lastWrite = resolved(), isEnding = false, unwatch;

  function forward() {
    if (isEnding) return;
    if (writer.ready.isPending) return react(writer.ready.promise, forward, nothing);
    if (to.state !== "writable") return;
    reader.read({
      chunk(chunk) {
        // It waits for one job, so that the sink does not run inside the source's `enqueue`.
        lastWrite = react(resolved(), () => {
          if (writer.stream === undefined) return;
          const written = react(writer.write(chunk), undefined, nothing);
          forward();
          return written;
        });
      },
      close: nothing,
      error: nothing,
    });
  }

  function afterWrites(work) {
    const awaited = lastWrite;
    react(awaited, () => (awaited === lastWrite ? work() : afterWrites(work)));
  }

  // `failure` is a list of the error, or empty. `action` is the last thing done to the other stream, if anything is.
  function end(failure, action) {
    if (isEnding) return;
    isEnding = true;
    function finish(errors) {
      writer.release();
      reader.release();
      unwatch?.();
      if (errors.length > 0) outcome.reject(errors[0]);
      else outcome.resolve();
    }
    const act = () => (action ? react(action(), () => finish(failure), (error) => finish([error])) : finish(failure));
    if (to.state === "writable" && !to.closing) afterWrites(act);
    else act();
  }

  function onAbort() {
    const { reason } = abort;
    end([reason], () => Promise.all([
      !preventAbort && to.state === "writable" && to.abort(reason),
      !preventCancel && from.state === "readable" && from.cancel(reason),
    ]));
  }

  function closeSink() {
    if (to.closing || to.state === "closed") return resolved();
    return to.state === "errored" ? rejected(to.storedError) : to.close();
  }

  const onSourceError = (error) => end([error], !preventAbort && (() => to.abort(error)));
  const onSinkError = (error) => end([error], !preventCancel && (() => from.cancel(error)));
  const onSourceClosed = () => end([], !preventClose && closeSink);

  if (abort?.isAborted) onAbort();
  else if (from.state === "errored") onSourceError(from.storedError);
  else if (to.state === "errored") onSinkError(to.storedError);
  else if (from.state === "closed") onSourceClosed();
  else if (to.closing || to.state === "closed") onSinkError(new TypeError("The destination is closed"));
  if (!isEnding) {
    unwatch = abort?.watch(onAbort);
    react(reader.closed.promise, onSourceClosed, onSourceError);
    react(writer.closed.promise, undefined, onSinkError);
    react(resolved(), forward);
  }
  return outcome.promise;
}

return { pipe };
