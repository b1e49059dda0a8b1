// The parts of Promise that call scripts. A closure that a script can see is written where it gets no name.

function promiseExecute(promise, executor, resolve, reject) {
  try {
    executor(resolve, reject);
  } catch (error) {
    reject(error);
  }
  return promise;
}

// https://tc39.es/ecma262/#sec-newpromisecapability
function promiseCapability(Constructor) {
  if (!$isConstructor(Constructor)) throw new TypeError(`${$show(Constructor)} is not a constructor`);
  let resolve, reject;
  const promise = new Constructor((givenResolve, givenReject) => {
    if (resolve !== undefined || reject !== undefined) {
      throw new TypeError("Promise executor has already been invoked with non-undefined arguments");
    }
    resolve = givenResolve;
    reject = givenReject;
  });
  if (!$isCallable(resolve) || !$isCallable(reject)) {
    throw new TypeError("Promise resolve or reject function is not callable");
  }
  return { promise, resolve, reject };
}

function promiseWithResolvers() {
  return promiseCapability(this);
}

// https://tc39.es/ecma262/#sec-promise-resolve
function promiseResolveWith(Constructor, value) {
  if ($hasPromiseSlots(value) && value.constructor === Constructor) return value;
  const { promise, resolve } = promiseCapability(Constructor);
  resolve(value);
  return promise;
}

function promiseResolveOnReceiver(value) {
  if (!$isObject(this)) throw new TypeError("PromiseResolve called on non-object");
  return promiseResolveWith(this, value);
}

function promiseRejectOnReceiver(reason) {
  const { promise, reject } = promiseCapability(this);
  reject(reason);
  return promise;
}

// https://tc39.es/ecma262/#sec-promise.try
function promiseTry(callback, ...list) {
  const { promise, resolve, reject } = promiseCapability(this);
  let value;
  try {
    value = $apply(callback, undefined, list);
  } catch (error) {
    reject(error);
    return promise;
  }
  resolve(value);
  return promise;
}

function promiseThen(onFulfilled, onRejected) {
  const { promise, resolve, reject } = promiseCapability(speciesConstructor(this, Promise));
  $thenSettling(this, onFulfilled, onRejected, resolve, reject);
  return promise;
}

// https://tc39.es/ecma262/#sec-promise.prototype.catch
function promiseCatch(onRejected) {
  return this.then(undefined, onRejected);
}

// https://tc39.es/ecma262/#sec-promise.prototype.finally
function promiseFinally(onFinally) {
  if (!$isObject(this)) throw new TypeError("Promise.prototype.finally called on a non-object");
  const Species = speciesConstructor(this, Promise);
  if (!$isCallable(onFinally)) return this.then(onFinally, onFinally);
  const run = () => (Species === Promise ? $promiseResolve(onFinally()) : promiseResolveWith(Species, onFinally()));
  return this.then(
    (value) => run().then(() => value),
    (reason) =>
      run().then(() => {
        throw reason;
      }),
  );
}

// What the four combinators share. `subscribe(promise, group)` sees each promise in turn. If it opens a place in the
// group, `finish(group)` waits for that place to be filled.
function promiseCombine(Constructor, iterable, subscribe, finish) {
  const { promise, resolve, reject } = promiseCapability(Constructor);
  const group = { resolve, reject, finish, results: [], filled: [], remaining: 1 };
  try {
    const toPromise = requireCallable(Constructor.resolve);
    for (const item of iterable) subscribe($call(toPromise, Constructor, item), group);
    if (--group.remaining === 0 && finish !== undefined) finish(group, true);
  } catch (error) {
    reject(error);
  }
  return promise;
}

function promiseOpenPlace(group) {
  $append(group.results, undefined);
  $append(group.filled, false);
  group.remaining++;
  return group.filled.length - 1;
}

function promiseFillPlace(group, index, result) {
  if (group.filled[index]) return undefined;
  group.filled[index] = true;
  group.results[index] = result;
  return --group.remaining === 0 ? group.finish(group, false) : undefined;
}

function promiseFulfillGroup(group) {
  return $call(group.resolve, undefined, group.results);
}

// While the combinator is still running, it does the rejecting itself.
function promiseRejectGroup(group, isInCombinator) {
  const error = $newAggregateError(AggregateError.prototype, group.results);
  if (isInCombinator) throw error;
  return $call(group.reject, undefined, error);
}

// https://tc39.es/ecma262/#sec-promise.all
function promiseAll(iterable) {
  const subscribe = (promise, group) => {
    const index = promiseOpenPlace(group);
    promise.then((value) => promiseFillPlace(group, index, value), group.reject);
  };
  return promiseCombine(this, iterable, subscribe, promiseFulfillGroup);
}

// https://tc39.es/ecma262/#sec-promise.allsettled
function promiseAllSettled(iterable) {
  const subscribe = (promise, group) => {
    const index = promiseOpenPlace(group);
    promise.then(
      (value) => promiseFillPlace(group, index, { status: "fulfilled", value }),
      (reason) => promiseFillPlace(group, index, { status: "rejected", reason }),
    );
  };
  return promiseCombine(this, iterable, subscribe, promiseFulfillGroup);
}

// https://tc39.es/ecma262/#sec-promise.any
function promiseAny(iterable) {
  const subscribe = (promise, group) => {
    const index = promiseOpenPlace(group);
    promise.then(group.resolve, (reason) => promiseFillPlace(group, index, reason));
  };
  return promiseCombine(this, iterable, subscribe, promiseRejectGroup);
}

// https://tc39.es/ecma262/#sec-promise.race
function promiseRace(iterable) {
  return promiseCombine(this, iterable, (promise, group) => promise.then(group.resolve, group.reject), undefined);
}
