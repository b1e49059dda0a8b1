// The methods of `Set` that call back, or that ask another set-like object. Their receiver has been checked.

function setForEach(callback, receiver) {
  if (!$isCallable(callback)) requireCallable(callback);
  for (const value of $call($setValues, this)) $call(callback, receiver, value, value, this);
}

// Its `keys` is an iterable.
// https://tc39.es/ecma262/#sec-getsetrecord
function setRecord(object) {
  if (!$isObject(object)) throw new TypeError(`${$show(object)} is not an object`);
  const number = +object.size;
  if (number !== number) throw new TypeError("The 'size' property must be a number");
  const size = $toInteger(number);
  if (size < 0) throw new RangeError(`'${size}' is an invalid size`);
  const has = object.has;
  requireCallable(has);
  const keys = object.keys;
  requireCallable(keys);
  return { size, has, keys: iterableByMethod(object, keys) };
}

// The other's keys, with the iterator and its `next` already fetched, since that may change the set to be copied.
function setStartKeys(other) {
  const iterator = setRecord(other).keys[$symbolIterator]();
  if (!$isObject(iterator)) throw new TypeError("Result of the keys method is not an object");
  const next = iterator.next;
  return iterableByMethod(undefined, () => ({ next: () => $call(next, iterator), return: undefined }));
}

function setUnion(other) {
  const keys = setStartKeys(other);
  const result = $call($setCopy, this);
  for (const value of keys) $call($setAdd, result, value);
  return result;
}

function setIntersection(other) {
  const { size, has, keys } = setRecord(other);
  const result = new Set();
  if ($call($setSize, this) <= size) {
    for (const value of $call($setValues, this)) {
      if ($call(has, other, value)) $call($setAdd, result, value);
    }
  } else {
    for (const value of keys) {
      if ($call($setHas, this, value)) $call($setAdd, result, value);
    }
  }
  return result;
}

function setDifference(other) {
  const { size, has, keys } = setRecord(other);
  const result = $call($setCopy, this);
  if ($call($setSize, this) <= size) {
    for (const value of $call($setValues, result)) {
      if ($call(has, other, value)) $call($setDelete, result, value);
    }
  } else {
    for (const value of keys) $call($setDelete, result, value);
  }
  return result;
}

function setSymmetricDifference(other) {
  const keys = setStartKeys(other);
  const result = $call($setCopy, this);
  for (const value of keys) $call($call($setHas, this, value) ? $setDelete : $setAdd, result, value);
  return result;
}

function setIsSubsetOf(other) {
  const { size, has } = setRecord(other);
  if ($call($setSize, this) > size) return false;
  for (const value of $call($setValues, this)) {
    if (!$call(has, other, value)) return false;
  }
  return true;
}

function setIsSupersetOf(other) {
  const { size, keys } = setRecord(other);
  if ($call($setSize, this) < size) return false;
  for (const value of keys) {
    if (!$call($setHas, this, value)) return false;
  }
  return true;
}

function setIsDisjointFrom(other) {
  const { size, has, keys } = setRecord(other);
  if ($call($setSize, this) <= size) {
    for (const value of $call($setValues, this)) {
      if ($call(has, other, value)) return false;
    }
  } else {
    for (const value of keys) {
      if ($call($setHas, this, value)) return false;
    }
  }
  return true;
}
