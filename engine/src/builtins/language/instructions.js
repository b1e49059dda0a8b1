// The slow paths of instructions that take several calls. Each runs as a hidden frame above the instruction's own.

function binaryOnDefaults(operator, left, right) {
  return $binary(operator, toPrimitive(left, "default"), toPrimitive(right, "default"));
}

function binaryOnPrimitives(operator, left, right) {
  return $binary(operator, toPrimitive(left, "number"), toPrimitive(right, "number"));
}

function binaryOnNumerics(operator, left, right) {
  return $binary(operator, $toNumeric(left), $toNumeric(right));
}

function unaryOnPrimitive(operator, value, hint) {
  return $unary(operator, toPrimitive(value, hint));
}

// The receiver of these two is the intrinsic to try again.
function withPrimitiveKey(key, a, b, c, d) {
  return $call(this, undefined, toPrimitive(key, "string"), a, b, c, d);
}

function withPrimitiveNumber(value) {
  return $call(this, undefined, toPrimitive(value, "number"));
}

function setTypedElement(array, key, value) {
  array[key] = toPrimitive(value, "number");
  return true;
}

function callSetter(setter, value) {
  $call(setter, this, value);
  return true;
}

function createFromConstructor(newTarget) {
  return $createFrom($prototypeOr(newTarget.prototype, newTarget));
}

// https://tc39.es/ecma262/#sec-instanceofoperator
function instanceOf(value, target) {
  const method = getMethod(target, $symbolHasInstance);
  if (method !== undefined) return !!$call(method, target, value);
  if (!$isCallable(target)) throw new TypeError("Right-hand side of 'instanceof' is not callable");
  return $hasInstance(target, value);
}

// The end of OrdinaryHasInstance.
function inheritsFromPrototypeOf(object, constructor) {
  const prototype = constructor.prototype;
  if (!$isObject(prototype)) {
    throw new TypeError(`Function has non-object prototype '${$show(prototype)}' in instanceof check`);
  }
  do object = $prototypeOf(object);
  while (object !== null && object !== prototype);
  return object !== null;
}

function iteratorUnpack(result, skip) {
  if (result.done) return $hole;
  return skip ? undefined : result.value;
}

function closeStandIn(values, array, index, quiet) {
  const iterator = $call(values, array);
  $moveArrayIterator(iterator, index);
  if (quiet) iteratorCloseQuietly(iterator);
  else iteratorClose(iterator);
}

function appendAll(list, iterable) {
  for (const value of iterable) $append(list, value);
}

// The state of a for-in whose chain has a Proxy, in the place of its list of keys.
function forInStart(object) {
  return [{ object, keys: undefined, index: 0, depth: 0, seen: $newBareObject() }];
}

// The next key, or a hole. Each key is looked at only when its turn comes, so one that has gone is skipped.
// https://tc39.es/ecma262/#sec-%foriniteratorprototype%.next
function forInNext(walk) {
  while (walk.object !== null) {
    walk.keys ??= $ownKeys(walk.object);
    while (walk.index < walk.keys.length) {
      const key = walk.keys[walk.index++];
      if (typeof key !== "string" || key in walk.seen) continue;
      const isEnumerable = $isEnumerable(walk.object, key);
      if (isEnumerable !== undefined) walk.seen[key] = true;
      if (isEnumerable) return key;
    }
    // Proxies can make the chain endless.
    if (++walk.depth > 1e6) throw new RangeError("Maximum call stack size exceeded");
    walk.object = $prototypeOf(walk.object);
    walk.keys = undefined;
    walk.index = 0;
  }
  return $hole;
}

// https://tc39.es/ecma262/#sec-copydataproperties
function copyDataProperties(target, source, excluded) {
  const skipped = $newBareObject();
  for (let i = 0; i < excluded?.length; i++) skipped[excluded[i]] = true;
  const keys = $ownKeys(source);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if (!(key in skipped) && $isEnumerable(source, key)) $define(target, key, source[key]);
  }
  return target;
}

// https://tc39.es/ecma262/#sec-promise-resolve
function toAwaitable(value) {
  if ($hasPromiseSlots(value) && value.constructor === Promise) return value;
  const promise = $newPromise();
  $resolvePromise(promise, value);
  return promise;
}

function resolveWithObject(promise, object) {
  let then;
  try {
    then = object.then;
  } catch (error) {
    return $rejectPromise(promise, error);
  }
  $resolveWithThen(promise, object, then);
}
