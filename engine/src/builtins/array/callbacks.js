// The array methods that call back for each element. Each has its own loop, so that it runs nothing it does not need.

function arrayForEach(callback, receiver) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (!$isCallable(callback)) requireCallable(callback);
  for (let index = 0; index < length; index++) {
    if (index in object) $call(callback, receiver, object[index], index, object);
    else index = $endOfHoles(object, index);
  }
}

function arrayMap(callback, receiver) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (!$isCallable(callback)) requireCallable(callback);
  const result = $arraySpeciesCreate(object, length);
  for (let index = 0; index < length; index++) {
    if (index in object) $define(result, index, $call(callback, receiver, object[index], index, object));
    else index = $endOfHoles(object, index);
  }
  return result;
}

function arrayFilter(callback, receiver) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (!$isCallable(callback)) requireCallable(callback);
  const result = $arraySpeciesCreate(object, 0);
  for (let index = 0, count = 0; index < length; index++) {
    if (!(index in object)) {
      index = $endOfHoles(object, index);
      continue;
    }
    const value = object[index];
    if ($call(callback, receiver, value, index, object)) {
      $define(result, count, value);
      count++;
    }
  }
  return result;
}

function arrayEvery(callback, receiver) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (!$isCallable(callback)) requireCallable(callback);
  for (let index = 0; index < length; index++) {
    if (!(index in object)) index = $endOfHoles(object, index);
    else if (!$call(callback, receiver, object[index], index, object)) return false;
  }
  return true;
}

function arraySome(callback, receiver) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (!$isCallable(callback)) requireCallable(callback);
  for (let index = 0; index < length; index++) {
    if (!(index in object)) index = $endOfHoles(object, index);
    else if ($call(callback, receiver, object[index], index, object)) return true;
  }
  return false;
}

function arrayFind(callback, receiver) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (!$isCallable(callback)) requireCallable(callback);
  for (let index = 0; index < length; index++) {
    const value = object[index];
    if ($call(callback, receiver, value, index, object)) return value;
  }
}

function arrayFindIndex(callback, receiver) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (!$isCallable(callback)) requireCallable(callback);
  for (let index = 0; index < length; index++) {
    if ($call(callback, receiver, object[index], index, object)) return index;
  }
  return -1;
}

function arrayFindLast(callback, receiver) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (!$isCallable(callback)) requireCallable(callback);
  for (let index = length - 1; index >= 0; index--) {
    const value = object[index];
    if ($call(callback, receiver, value, index, object)) return value;
  }
}

function arrayFindLastIndex(callback, receiver) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (!$isCallable(callback)) requireCallable(callback);
  for (let index = length - 1; index >= 0; index--) {
    if ($call(callback, receiver, object[index], index, object)) return index;
  }
  return -1;
}

function arrayReduce(callback, total) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (!$isCallable(callback)) requireCallable(callback);
  let index = 0;
  if ($argumentCount() < 2) {
    while (index < length && !(index in object)) index = $endOfHoles(object, index) + 1;
    if (index >= length) throw new TypeError("Reduce of empty array with no initial value");
    total = object[index++];
  }
  for (; index < length; index++) {
    if (index in object) total = callback(total, object[index], index, object);
    else index = $endOfHoles(object, index);
  }
  return total;
}

function arrayReduceRight(callback, total) {
  const object = $toObject(this);
  let index = $toLength(object.length) - 1;
  if (!$isCallable(callback)) requireCallable(callback);
  if ($argumentCount() < 2) {
    while (index >= 0 && !(index in object)) index--;
    if (index < 0) throw new TypeError("Reduce of empty array with no initial value");
    total = object[index--];
  }
  for (; index >= 0; index--) {
    if (index in object) total = callback(total, object[index], index, object);
  }
  return total;
}

function arrayFlat(depth) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  depth = depth === undefined ? 1 : $toInteger(depth);
  const result = $arraySpeciesCreate(object, 0);
  arrayFlattenInto(result, 0, object, length, depth);
  return result;
}

function arrayFlatMap(callback, receiver) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (!$isCallable(callback)) requireCallable(callback);
  const result = $arraySpeciesCreate(object, 0);
  for (let index = 0, count = 0; index < length; index++) {
    if (!(index in object)) continue;
    const value = $call(callback, receiver, object[index], index, object);
    if ($isArray(value)) count = arrayFlattenInto(result, count, value, $toLength(value.length), 0);
    else $define(result, count++, value);
  }
  return result;
}

// Returns the new count of elements in `result`.
// https://tc39.es/ecma262/#sec-flattenintoarray
function arrayFlattenInto(result, count, source, length, depth) {
  for (let index = 0; index < length; index++) {
    if (!(index in source)) continue;
    const value = source[index];
    if (depth > 0 && $isObject(value) && $isArray(value)) {
      count = arrayFlattenInto(result, count, value, $toLength(value.length), depth - 1);
    } else {
      $define(result, count++, value);
    }
  }
  return count;
}
