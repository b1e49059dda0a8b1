// The async iterator that `for await` and `yield*` wrap around a synchronous one. No script can get hold of it, so it
// is a plain object that carries its own methods.

// https://tc39.es/ecma262/#sec-createasyncfromsynciterator
function asyncFromSyncIterator(iterator, step) {
  return { iterator, step, next: asyncFromSyncNext, return: asyncFromSyncReturn, throw: asyncFromSyncThrow };
}

function asyncFromSyncNext(...sent) {
  const promise = $newPromise();
  try {
    asyncFromSyncContinue($apply(this.step, this.iterator, sent), promise, this.iterator);
  } catch (error) {
    $rejectPromise(promise, error);
  }
  return promise;
}

function asyncFromSyncReturn(...sent) {
  const promise = $newPromise();
  try {
    const method = this.iterator.return;
    if (method === undefined || method === null) {
      $resolvePromise(promise, $iteratorResult(sent.length > 0 ? sent[0] : undefined, true));
    } else {
      asyncFromSyncContinue($apply(method, this.iterator, sent), promise, undefined);
    }
  } catch (error) {
    $rejectPromise(promise, error);
  }
  return promise;
}

function asyncFromSyncThrow(...sent) {
  const promise = $newPromise();
  try {
    const method = this.iterator.throw;
    if (method === undefined || method === null) {
      asyncFromSyncClose(this.iterator);
      throw new TypeError("The iterator does not provide a 'throw' method");
    }
    asyncFromSyncContinue($apply(method, this.iterator, sent), promise, this.iterator);
  } catch (error) {
    $rejectPromise(promise, error);
  }
  return promise;
}

// If the value rejects before the iteration is done, `iterator` is closed, unless it is undefined.
// https://tc39.es/ecma262/#sec-asyncfromsynciteratorcontinuation
function asyncFromSyncContinue(result, promise, iterator) {
  if (!$isObject(result)) throw new TypeError("Iterator result is not an object");
  const done = !!result.done;
  const value = result.value;
  const onRejected = done || iterator === undefined ? undefined : (error) => asyncFromSyncAbort(iterator, error);
  let settled;
  try {
    settled = $promiseResolve(value);
  } catch (error) {
    if (onRejected !== undefined) onRejected(error);
    throw error;
  }
  $performThen(settled, (awaited) => $iteratorResult(awaited, done), onRejected, promise);
}

function asyncFromSyncClose(iterator) {
  const method = iterator.return;
  if (method === undefined || method === null) return;
  if (!$isObject($call(method, iterator))) throw new TypeError("Iterator result is not an object");
}

function asyncFromSyncAbort(iterator, error) {
  try {
    asyncFromSyncClose(iterator);
  } catch {
    // The first error wins.
  }
  throw error;
}
