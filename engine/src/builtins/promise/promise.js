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
  if (Constructor === Promise) return $newCapability();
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

// Shows `subscribe` a promise for each item.
function promiseForEach(Constructor, iterable, subscribe) {
  const toPromise = requireCallable(Constructor.resolve);
  for (const item of iterable) subscribe($call(toPromise, Constructor, item));
}

// https://tc39.es/ecma262/#sec-promise.all
function promiseAll(iterable) {
  const { promise, resolve, reject } = promiseCapability(this);
  const group = $newGroup(0, this, promise, resolve);
  try {
    promiseForEach(this, iterable, (next) => {
      const fill = $openPlace(group);
      next.then(fill, reject);
    });
    const values = $closeGroup(group);
    if (values !== undefined) resolve(values);
  } catch (error) {
    reject(error);
  }
  return promise;
}

// https://tc39.es/ecma262/#sec-promise.allsettled
function promiseAllSettled(iterable) {
  const { promise, resolve, reject } = promiseCapability(this);
  const group = $newGroup(1, this, promise, resolve);
  try {
    promiseForEach(this, iterable, (next) => {
      const fills = $openSettledPlace(group);
      next.then(fills[0], fills[1]);
    });
    const outcomes = $closeGroup(group);
    if (outcomes !== undefined) resolve(outcomes);
  } catch (error) {
    reject(error);
  }
  return promise;
}

// https://tc39.es/ecma262/#sec-promise.any
function promiseAny(iterable) {
  const { promise, resolve, reject } = promiseCapability(this);
  const group = $newGroup(2, this, promise, (errors) => reject($newAggregateError(AggregateError.prototype, errors)));
  try {
    promiseForEach(this, iterable, (next) => {
      const fill = $openPlace(group);
      next.then(resolve, fill);
    });
    const errors = $closeGroup(group);
    if (errors !== undefined) throw $newAggregateError(AggregateError.prototype, errors);
  } catch (error) {
    reject(error);
  }
  return promise;
}

// https://tc39.es/ecma262/#sec-promise.race
function promiseRace(iterable) {
  const { promise, resolve, reject } = promiseCapability(this);
  try {
    promiseForEach(this, iterable, (next) => next.then(resolve, reject));
  } catch (error) {
    reject(error);
  }
  return promise;
}
