// Making an array from an iterable or an array-like.

// For `for-of` over an object whose iterator method has already been read, and may not be read again.
function iterableByMethod(object, method) {
  return { [$symbolIterator]: () => $call(method, object), [$symbolAsyncIterator]: undefined };
}

// For when no script can tell that the method is looked up again.
function arrayFromIterable(items) {
  const list = [];
  for (const value of items) $append(list, value);
  return list;
}

function arrayOf(...items) {
  if (this === Array || !$isConstructor(this)) return items;
  const result = new this(items.length);
  for (let index = 0; index < items.length; index++) $define(result, index, items[index]);
  result.length = items.length;
  return result;
}

// https://tc39.es/ecma262/#sec-array.from
function arrayFrom(items, mapper, receiver) {
  if (mapper !== undefined) requireCallable(mapper);
  if (items === undefined || items === null) throw new TypeError(`${items} is not iterable`);
  const method = getMethod(items, $symbolIterator);
  const constructor = $isConstructor(this) ? this : Array;
  let result;
  let index = 0;
  if (method !== undefined) {
    result = new constructor();
    for (const value of iterableByMethod(items, method)) {
      $define(result, index, mapper === undefined ? value : $call(mapper, receiver, value, index));
      index++;
    }
  } else {
    const object = $toObject(items);
    const length = $toLength(object.length);
    for (result = new constructor(length); index < length; index++) {
      $define(result, index, mapper === undefined ? object[index] : $call(mapper, receiver, object[index], index));
    }
  }
  result.length = index;
  return result;
}

// https://tc39.es/ecma262/#sec-array.fromasync
async function arrayFromAsync(items, mapper, receiver) {
  if (mapper !== undefined) requireCallable(mapper);
  const asyncMethod = getMethod(items, $symbolAsyncIterator);
  const method = asyncMethod ?? getMethod(items, $symbolIterator);
  const constructor = $isConstructor(this) ? this : Array;
  let result;
  let index = 0;
  if (method !== undefined) {
    result = new constructor();
    const iterable =
      asyncMethod === undefined
        ? iterableByMethod(items, method)
        : { [$symbolAsyncIterator]: () => $call(method, items) };
    for await (const value of iterable) {
      $define(result, index, mapper === undefined ? value : await $call(mapper, receiver, value, index));
      index++;
    }
  } else {
    const object = $toObject(items);
    const length = $toLength(object.length);
    for (result = new constructor(length); index < length; index++) {
      const value = await object[index];
      $define(result, index, mapper === undefined ? value : await $call(mapper, receiver, value, index));
    }
  }
  result.length = index;
  return result;
}
