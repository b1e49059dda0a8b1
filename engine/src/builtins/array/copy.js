// The methods that make a new array from the elements of any object.

// https://tc39.es/ecma262/#sec-arrayspeciescreate
function arraySpeciesCreate(original, length) {
  let species = $isArray(original) ? original.constructor : undefined;
  if (species !== Array && $isArrayConstructor(species)) species = undefined;
  if ($isObject(species)) species = species[$symbolSpecies] ?? undefined;
  if (species === undefined) return new Array(length);
  if (!$isConstructor(species)) throw new TypeError("object.constructor[Symbol.species] is not a constructor");
  return new species(length);
}

function arrayCopyRange(object, start, count) {
  const result = $arraySpeciesCreate(object, count);
  for (let index = 0; index < count; index++) {
    if (start + index in object) $define(result, index, object[start + index]);
    else index = $endOfHoles(object, start + index) - start;
  }
  result.length = count;
  return result;
}

function arraySlice(start, end) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  start = arrayClampIndex(start, length);
  end = end === undefined ? length : arrayClampIndex(end, length);
  return arrayCopyRange(object, start, end > start ? end - start : 0);
}

function arrayConcat(...items) {
  const object = $toObject(this);
  const result = $arraySpeciesCreate(object, 0);
  let count = 0;
  for (let position = -1; position < items.length; position++) {
    const item = position < 0 ? object : items[position];
    const spreadable = $isObject(item) && item[$symbolIsConcatSpreadable];
    if (spreadable === undefined ? $isArray(item) : spreadable) {
      const length = $toLength(item.length);
      arrayCheckLength(count + length);
      for (let index = 0; index < length; index++) {
        if (index in item) $define(result, count + index, item[index]);
        else index = $endOfHoles(item, index);
      }
      count += length;
    } else {
      arrayCheckLength(count + 1);
      $define(result, count++, item);
    }
  }
  result.length = count;
  return result;
}

function arrayToReversed() {
  const object = $toObject(this);
  const length = $toLength(object.length);
  const result = new Array(length);
  for (let index = 0; index < length; index++) $define(result, index, object[length - 1 - index]);
  return result;
}

function arrayToSpliced(start, count, ...items) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  start = arrayClampIndex(start, length);
  count = arrayRemovedCount($argumentCount(), count, length - start);
  const result = new Array(arrayCheckLength(length - count + items.length));
  let next = 0;
  for (; next < start; next++) $define(result, next, object[next]);
  for (let index = 0; index < items.length; index++) $define(result, next++, items[index]);
  for (let index = start + count; index < length; index++) $define(result, next++, object[index]);
  return result;
}

function arrayWith(position, value) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  const relative = $toInteger(position);
  position = relative < 0 ? length + relative : relative;
  if (position < 0 || position >= length) throw new RangeError(`Invalid index : ${relative}`);
  const result = new Array(length);
  for (let index = 0; index < length; index++) $define(result, index, index === position ? value : object[index]);
  return result;
}
