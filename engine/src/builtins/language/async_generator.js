// An async generator's queue of requests. After an `await` its body runs straight from a promise job, so the body
// itself calls asyncGeneratorYield and asyncGeneratorFinish to answer them.
//
// A request's `how` is 0 for `next`, 1 for `throw` and 2 for `return`. The generator is suspended, or has finished
// and answered everything, exactly when the queue is empty and `isBusy` is false. Traces read `first.promise`.

// https://tc39.es/ecma262/#sec-asyncgenerator-prototype-next
function asyncGeneratorNext(value) {
  return asyncGeneratorEnqueue(this, 0, value, "next");
}

// https://tc39.es/ecma262/#sec-asyncgenerator-prototype-throw
function asyncGeneratorThrow(exception) {
  return asyncGeneratorEnqueue(this, 1, exception, "throw");
}

// https://tc39.es/ecma262/#sec-asyncgenerator-prototype-return
function asyncGeneratorReturn(value) {
  return asyncGeneratorEnqueue(this, 2, value, "return");
}

function asyncGeneratorEnqueue(generator, how, value, method) {
  const promise = $newPromise();
  let queue = $coroutineData(generator);
  if (queue === $hole) {
    $rejectPromise(promise, new TypeError(`${method} method called on incompatible receiver`));
    return promise;
  }
  if (queue === undefined) {
    // Only `next` starts the body.
    queue = { first: undefined, last: undefined, isBusy: false, isFinished: how !== 0 };
    $setCoroutineData(generator, queue);
  }
  if (queue.isFinished && !queue.isBusy && how !== 2) {
    asyncGeneratorSettle(promise, how === 1, how === 1 ? value : undefined, true);
    return promise;
  }
  const request = { how, value, promise, next: undefined };
  if (queue.first === undefined) queue.first = request;
  else queue.last.next = request;
  queue.last = request;
  if (!queue.isBusy) {
    queue.isBusy = true;
    if (queue.isFinished) asyncGeneratorDrain(queue);
    else $resume(generator, how, value);
  }
  return promise;
}

function asyncGeneratorSettle(promise, failed, value, done) {
  if (failed) $rejectPromise(promise, value);
  else $resolvePromise(promise, $iteratorResult(value, done));
}

// https://tc39.es/ecma262/#sec-asyncgeneratorcompletestep
function asyncGeneratorAnswer(queue, failed, value, done) {
  const request = queue.first;
  queue.first = request.next;
  if (request.next === undefined) queue.last = undefined;
  asyncGeneratorSettle(request.promise, failed, value, done);
}

// Returns the next request's `how`, or undefined if the body must suspend until there is one.
// https://tc39.es/ecma262/#sec-asyncgeneratoryield
function asyncGeneratorYield(generator, value) {
  const queue = $coroutineData(generator);
  asyncGeneratorAnswer(queue, false, value, false);
  queue.isBusy = queue.first !== undefined;
  return queue.first?.how;
}

function asyncGeneratorSent(generator) {
  return $coroutineData(generator).first.value;
}

function asyncGeneratorFinish(generator, failed, value) {
  const queue = $coroutineData(generator);
  queue.isFinished = true;
  asyncGeneratorAnswer(queue, failed, value, true);
  asyncGeneratorDrain(queue);
}

// https://tc39.es/ecma262/#sec-asyncgeneratordrainqueue
function asyncGeneratorDrain(queue) {
  while (queue.first !== undefined) {
    const { how, value } = queue.first;
    if (how !== 2) asyncGeneratorAnswer(queue, how === 1, how === 1 ? value : undefined, true);
    else if (asyncGeneratorAwaitReturn(queue, value)) return;
  }
  queue.isBusy = false;
}

// Tells whether the answer is now up to a promise.
// https://tc39.es/ecma262/#sec-asyncgeneratorawaitreturn
function asyncGeneratorAwaitReturn(queue, value) {
  let promise;
  try {
    promise = $promiseResolve(value);
  } catch (error) {
    asyncGeneratorAnswer(queue, true, error, true);
    return false;
  }
  const answer = (failed) => (result) => {
    asyncGeneratorAnswer(queue, failed, result, true);
    asyncGeneratorDrain(queue);
  };
  $performThen(promise, answer(false), answer(true));
  return true;
}
