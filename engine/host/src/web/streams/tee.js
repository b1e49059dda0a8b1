// https://streams.spec.whatwg.org/#readable-stream-tee
"use strict";

const { Deferred, react, resolved } = load("streams/common");
const { Reader, ValueSource } = load("streams/source");

// Gives the sources of the two branches. Each branch of a stream of bytes gets its own copy of a chunk.
function tee(stream) {
  const { hasBytes } = stream.source;
  const Branch = hasBytes ? load("streams/bytes").ByteSource : ValueSource;
  const cancelled = new Deferred();
  const isCancelled = [false, false], reasons = [undefined, undefined], wantsMore = [false, false];
  let reader, isReading = false;

  function settle() {
    if (isCancelled.includes(false)) cancelled.resolve();
  }

  function useReader(isByob) {
    if (reader?.isByob === isByob) return;
    reader?.release();
    const current = (reader = new Reader(stream, isByob));
    react(current.closed.promise, undefined, (error) => {
      if (reader !== current) return;
      for (const branch of branches) branch.error(error);
      settle();
    });
  }

  // `lender` is the branch whose buffer has been read into, if any.
  function share(chunk, lender) {
    wantsMore.fill(false);
    const copy = hasBytes ? idl.bytesOf(chunk).slice() : chunk;
    const owner = lender ?? 0;
    branches.forEach((branch, index) => {
      if (isCancelled[index]) return;
      if (index === lender) branch.respond(chunk.byteLength, chunk);
      else branch.enqueue(index === owner ? chunk : copy);
    });
    isReading = false;
    if (wantsMore.includes(true)) pull(wantsMore.indexOf(true));
  }

  function close(view, lender) {
    isReading = false;
    branches.forEach((branch, index) => isCancelled[index] || branch.close());
    branches.forEach((branch, index) => {
      const isWaiting = hasBytes && !isCancelled[index] && branch.targets.length > 0;
      if (isWaiting) branch.respond(0, index === lender ? view : undefined);
    });
    settle();
  }

  function pull(index) {
    if (isReading) {
      wantsMore[index] = true;
      return resolved();
    }
    isReading = true;
    const view = branches[index].byobRequest?.view;
    const lender = view === undefined ? undefined : index;
    const request = {
      // It waits for one job, so that an error which is already there reaches the branches first.
      chunk: (chunk) => host.queueJob(() => share(chunk, lender)),
      close: (last) => close(last, lender),
      error: () => (isReading = false),
    };
    useReader(view !== undefined);
    if (view === undefined) reader.read(request);
    else reader.readInto(view, 1, request);
    return resolved();
  }

  function cancel(index, reason) {
    isCancelled[index] = true;
    reasons[index] = reason;
    if (!isCancelled.includes(false)) cancelled.resolve(stream.cancel(reasons));
    return cancelled.promise;
  }

  stream.checkUnlocked();
  const branches = [0, 1].map((index) => {
    return new Branch({ pull: () => pull(index), cancel: (reason) => cancel(index, reason) }, hasBytes ? 0 : 1).start();
  });
  useReader(false);
  return branches;
}

return { tee };
