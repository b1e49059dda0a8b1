// The typed array methods that call back. Unlike an array's, they visit every index below the length they began with.

// Checks the receiver and the callback, and gives the length.
function typedArrayBegin(array, callback) {
  const length = $typedArrayLength(array);
  if (!$isCallable(callback)) requireCallable(callback);
  return length;
}

function typedArrayForEach(callback, receiver) {
  const length = typedArrayBegin(this, callback);
  for (let index = 0; index < length; index++) $call(callback, receiver, this[index], index, this);
}

function typedArrayMap(callback, receiver) {
  const length = typedArrayBegin(this, callback);
  const result = typedArraySpeciesCreate(this, length);
  for (let index = 0; index < length; index++) result[index] = $call(callback, receiver, this[index], index, this);
  return result;
}

function typedArrayFilter(callback, receiver) {
  const length = typedArrayBegin(this, callback);
  const kept = [];
  for (let index = 0; index < length; index++) {
    const value = this[index];
    if ($call(callback, receiver, value, index, this)) $append(kept, value);
  }
  return typedArrayStoreList(typedArraySpeciesCreate(this, kept.length), kept);
}

function typedArrayEvery(callback, receiver) {
  const length = typedArrayBegin(this, callback);
  for (let index = 0; index < length; index++) {
    if (!$call(callback, receiver, this[index], index, this)) return false;
  }
  return true;
}

function typedArraySome(callback, receiver) {
  return typedArraySearch(this, callback, receiver, 1) !== undefined;
}

function typedArrayFind(callback, receiver) {
  return typedArraySearch(this, callback, receiver, 1)?.value;
}

function typedArrayFindIndex(callback, receiver) {
  return typedArraySearch(this, callback, receiver, 1)?.index ?? -1;
}

function typedArrayFindLast(callback, receiver) {
  return typedArraySearch(this, callback, receiver, -1)?.value;
}

function typedArrayFindLastIndex(callback, receiver) {
  return typedArraySearch(this, callback, receiver, -1)?.index ?? -1;
}

// A `step` of 1 goes forward, and one of -1 backward.
function typedArraySearch(array, callback, receiver, step) {
  const length = typedArrayBegin(array, callback);
  const end = step > 0 ? length : -1;
  for (let index = step > 0 ? 0 : length - 1; index !== end; index += step) {
    const value = array[index];
    if ($call(callback, receiver, value, index, array)) return { index, value };
  }
}

function typedArrayReduce(callback, initial) {
  return typedArrayFold(this, callback, $argumentCount() > 1, initial, 1);
}

function typedArrayReduceRight(callback, initial) {
  return typedArrayFold(this, callback, $argumentCount() > 1, initial, -1);
}

function typedArrayFold(array, callback, hasInitial, total, step) {
  const length = typedArrayBegin(array, callback);
  const end = step > 0 ? length : -1;
  let index = step > 0 ? 0 : length - 1;
  if (!hasInitial) {
    if (length === 0) throw new TypeError("Reduce of empty array with no initial value");
    total = array[index];
    index += step;
  }
  for (; index !== end; index += step) total = callback(total, array[index], index, array);
  return total;
}

function typedArraySort(compare) {
  return typedArrayStoreList(this, typedArraySortedList(this, compare));
}

function typedArrayToSorted(compare) {
  const list = typedArraySortedList(this, compare);
  return typedArrayStoreList(new ($typedArrayConstructor(this))(list.length), list);
}

function typedArraySortedList(array, compare) {
  arrayRequireComparator(compare);
  const length = $typedArrayLength(array);
  const list = [];
  for (let index = 0; index < length; index++) $append(list, array[index]);
  return arraySortList(list, compare);
}

function typedArrayToLocaleString(locales, options) {
  return arrayJoinElements(this, $typedArrayLength(this), ",", true, locales, options);
}
