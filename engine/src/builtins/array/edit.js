// The methods of edit.rs, for any object.

// A position in `0..=length`. A negative one counts from the end.
function arrayClampIndex(value, length) {
  const index = $toInteger(value);
  if (index < 0) return length + index > 0 ? length + index : 0;
  return index < length ? index : length;
}

function arrayCheckLength(length) {
  if (length > $longestArrayLike) throw new TypeError("Invalid array length");
  return length;
}

// Copies `count` elements, holes included, starting with the last if `backward`.
function arrayMove(object, from, to, count, backward) {
  for (let step = 0; step < count; step++) {
    const offset = backward ? count - 1 - step : step;
    if (from + offset in object) object[to + offset] = object[from + offset];
    else delete object[to + offset];
  }
}

function arrayPush(...items) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  const newLength = arrayCheckLength(length + items.length);
  for (let index = 0; index < items.length; index++) object[length + index] = items[index];
  object.length = newLength;
  return newLength;
}

function arrayPop() {
  const object = $toObject(this);
  const last = $toLength(object.length) - 1;
  if (last < 0) {
    object.length = 0;
    return undefined;
  }
  const value = object[last];
  delete object[last];
  object.length = last;
  return value;
}

function arrayShift() {
  const object = $toObject(this);
  const last = $toLength(object.length) - 1;
  if (last < 0) {
    object.length = 0;
    return undefined;
  }
  const value = object[0];
  arrayMove(object, 1, 0, last, false);
  delete object[last];
  object.length = last;
  return value;
}

function arrayUnshift(...items) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  const newLength = arrayCheckLength(length + items.length);
  if (items.length > 0) arrayMove(object, 0, items.length, length, true);
  for (let index = 0; index < items.length; index++) object[index] = items[index];
  object.length = newLength;
  return newLength;
}

// How many of the `available` elements `splice` and `toSpliced` remove.
function arrayRemovedCount(argumentCount, value, available) {
  if (argumentCount < 2) return argumentCount === 0 ? 0 : available;
  const count = $toInteger(value);
  return count < 0 ? 0 : count < available ? count : available;
}

function arraySplice(start, count, ...items) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  start = arrayClampIndex(start, length);
  count = arrayRemovedCount($argumentCount(), count, length - start);
  const newLength = arrayCheckLength(length - count + items.length);
  const removed = arrayCopyRange(object, start, count);
  if ($spliceDense(object, length, start, count, items)) return removed;
  if (newLength !== length) {
    arrayMove(object, start + count, start + items.length, length - start - count, newLength > length);
  }
  for (let index = length - 1; index >= newLength; index--) delete object[index];
  for (let index = 0; index < items.length; index++) object[start + index] = items[index];
  object.length = newLength;
  return removed;
}

function arrayReverse() {
  const object = $toObject(this);
  for (let lower = 0, upper = $toLength(object.length) - 1; lower < upper; lower++, upper--) {
    const hasLower = lower in object;
    const lowerValue = hasLower ? object[lower] : undefined;
    const hasUpper = upper in object;
    if (hasUpper) object[lower] = object[upper];
    else if (hasLower) delete object[lower];
    if (hasLower) object[upper] = lowerValue;
    else if (hasUpper) delete object[upper];
  }
  return object;
}

function arrayFill(value, start, end) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  start = arrayClampIndex(start, length);
  end = end === undefined ? length : arrayClampIndex(end, length);
  for (let index = start; index < end; index++) object[index] = value;
  return object;
}

function arrayCopyWithin(target, start, end) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  target = arrayClampIndex(target, length);
  start = arrayClampIndex(start, length);
  end = end === undefined ? length : arrayClampIndex(end, length);
  const count = end - start < length - target ? end - start : length - target;
  arrayMove(object, start, target, count, start < target && target < start + count);
  return object;
}
