// Stepping and wrapping iterators, and the methods that consume one.

function iteratorResultOf(iterator, next) {
  const result = $call(next, iterator);
  if (!$isObject(result)) throw new TypeError(`Iterator result ${$show(result)} is not an object`);
  return result;
}

// IteratorStepValue. It returns a hole at the end.
function iteratorNextValue(iterator, next) {
  const result = $call(next, iterator);
  if (!$isObject(result)) throw new TypeError(`Iterator result ${$show(result)} is not an object`);
  return result.done ? $hole : result.value;
}

// A function that does IteratorStepValue. Helpers in a chain pass values on directly: no script could see the result
// objects between them.
function iteratorPuller(iterator, next) {
  if (next === $iteratorHelperNext && $hasBrand(iterator, "Iterator Helper")) {
    return $slotsOf(iterator, "Iterator Helper").pull;
  }
  return $isCallable(next) ? () => $step(iterator, next) : () => iteratorNextValue(iterator, next);
}

// Closes the iterator, and gives back the error to throw.
function iteratorAbandon(iterator, error) {
  iteratorCloseQuietly(iterator);
  return error;
}

function iteratorRequireObject(iterator, method) {
  if (!$isObject(iterator)) throw new TypeError(`Iterator.prototype.${method} called on non-object`);
}

// Checks a method's receiver and callback, and returns a function that pulls the receiver's next value.
function iteratorPrepare(iterator, method, callback) {
  iteratorRequireObject(iterator, method);
  if (!$isCallable(callback)) throw iteratorAbandon(iterator, new TypeError(`${$show(callback)} is not a function`));
  return iteratorPuller(iterator, iterator.next);
}

// Calls an iterable's `Symbol.iterator` method, and returns the iterator with its `next`.
function iteratorOpen(iterable, method) {
  if (method === undefined) throw new TypeError(`${$show(iterable)} is not iterable`);
  const iterator = $call(method, iterable);
  if (!$isObject(iterator)) throw new TypeError("Result of the Symbol.iterator method is not an object");
  return { iterator, next: iterator.next };
}

// https://tc39.es/ecma262/#sec-getiteratorflattenable
function iteratorFlattenable(value, allowsString) {
  if (!$isObject(value) && !(allowsString && typeof value === "string")) {
    throw new TypeError(`${$show(value)} is not an object`);
  }
  const method = getMethod(value, $symbolIterator);
  return method === undefined && $isObject(value) ? { iterator: value, next: value.next } : iteratorOpen(value, method);
}

// https://tc39.es/ecma262/#sec-iterator.from
function iteratorFrom(value) {
  const source = iteratorFlattenable(value, true);
  for (let object = source.iterator; (object = $prototypeOf(object)) !== null; ) {
    if (object === Iterator.prototype) return source.iterator;
  }
  return $createBranded($iteratorWrapperPrototype, "Iterator", source);
}

function iteratorWrapperNext() {
  const { iterator, next } = $slotsOf(this, "Iterator");
  return $call(next, iterator);
}

function iteratorWrapperReturn() {
  const { iterator } = $slotsOf(this, "Iterator");
  const method = getMethod(iterator, "return");
  return method === undefined ? { value: undefined, done: true } : $call(method, iterator);
}

// https://tc39.es/proposal-explicit-resource-management/#sec-%iteratorprototype%-@@dispose
function iteratorDispose() {
  const method = getMethod(this, "return");
  if (method !== undefined) $call(method, this);
}

// https://tc39.es/proposal-explicit-resource-management/#sec-%asynciteratorprototype%-@@asyncdispose
async function iteratorDisposeAsync() {
  const method = getMethod(this, "return");
  if (method !== undefined) await $call(method, this);
}

// The first value for which the predicate gives `wanted`, or a hole.
function iteratorSearch(iterator, method, predicate, wanted) {
  const pull = iteratorPrepare(iterator, method, predicate);
  for (let index = 0, value; (value = pull()) !== $hole; index++) {
    try {
      if (!!predicate(value, index) !== wanted) continue;
    } catch (error) {
      throw iteratorAbandon(iterator, error);
    }
    iteratorClose(iterator);
    return value;
  }
  return $hole;
}

// https://tc39.es/ecma262/#sec-iterator.prototype.every
function iteratorEvery(predicate) {
  return iteratorSearch(this, "every", predicate, false) === $hole;
}

// https://tc39.es/ecma262/#sec-iterator.prototype.some
function iteratorSome(predicate) {
  return iteratorSearch(this, "some", predicate, true) !== $hole;
}

// https://tc39.es/ecma262/#sec-iterator.prototype.find
function iteratorFind(predicate) {
  const found = iteratorSearch(this, "find", predicate, true);
  return found === $hole ? undefined : found;
}

// https://tc39.es/ecma262/#sec-iterator.prototype.foreach
function iteratorForEach(callback) {
  iteratorSearch(this, "forEach", callback, undefined);
}

// https://tc39.es/proposal-iterator-includes/#sec-iterator.prototype.includes
function iteratorIncludes(wanted, skipped = 0) {
  iteratorRequireObject(this, "includes");
  if (typeof skipped !== "number" || $toInteger(skipped) !== skipped) {
    throw iteratorAbandon(this, new TypeError(`${$show(skipped)} is not an integer`));
  }
  skipped = iteratorCount(this, skipped);
  const pull = iteratorPuller(this, this.next);
  for (let value; (value = pull()) !== $hole; ) {
    if (skipped > 0) {
      skipped--;
    } else if (value === wanted || (value !== value && wanted !== wanted)) {
      iteratorClose(this);
      return true;
    }
  }
  return false;
}

// https://tc39.es/ecma262/#sec-iterator.prototype.reduce
function iteratorReduce(reducer, accumulator) {
  const pull = iteratorPrepare(this, "reduce", reducer);
  let index = 0;
  if ($argumentCount() < 2) {
    const first = pull();
    if (first === $hole) throw new TypeError("Reduce of a done iterator with no initial value");
    accumulator = first;
    index++;
  }
  for (let value; (value = pull()) !== $hole; index++) {
    try {
      accumulator = reducer(accumulator, value, index);
    } catch (error) {
      throw iteratorAbandon(this, error);
    }
  }
  return accumulator;
}

// https://tc39.es/ecma262/#sec-iterator.prototype.toarray
function iteratorToArray() {
  iteratorRequireObject(this, "toArray");
  const pull = iteratorPuller(this, this.next);
  const values = [];
  for (let value; (value = pull()) !== $hole; ) $append(values, value);
  return values;
}
