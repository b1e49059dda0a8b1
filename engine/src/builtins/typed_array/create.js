// Making and filling a typed array, when that may run a script.

// The values that `source` iterates, as a list; or `source` as an array-like, if it is not iterable.
function typedArraySource(source) {
  const method = getMethod(source, $symbolIterator);
  if (method === undefined) return $toObject(source);
  const list = [];
  for (const value of iterableByMethod(source, method)) $append(list, value);
  return list;
}

function typedArrayFromObject(prototype, kind, source) {
  const values = typedArraySource(source);
  const length = $toLength(values.length);
  const result = $newTypedArray(prototype, kind, length);
  for (let index = 0; index < length; index++) result[index] = values[index];
  return result;
}

function typedArrayRequireConstructor(value) {
  if (!$isConstructor(value)) throw new TypeError(`${$show(value)} is not a constructor`);
}

// https://tc39.es/ecma262/#sec-%typedarray%.from
function typedArrayFrom(source, mapper, receiver) {
  typedArrayRequireConstructor(this);
  if (mapper !== undefined) requireCallable(mapper);
  const values = typedArraySource(source);
  const length = $toLength(values.length);
  const result = $checkTypedArray(new this(length), length);
  for (let index = 0; index < length; index++) {
    result[index] = mapper === undefined ? values[index] : $call(mapper, receiver, values[index], index);
  }
  return result;
}

function typedArrayOf(...items) {
  typedArrayRequireConstructor(this);
  return typedArrayStoreList($checkTypedArray(new this(items.length), items.length), items);
}

function typedArrayStoreList(array, list) {
  for (let index = 0; index < list.length; index++) array[index] = list[index];
  return array;
}

// https://tc39.es/ecma262/#typedarray-species-create
function typedArraySpeciesCreate(exemplar, length) {
  const species = speciesConstructor(exemplar, $typedArrayConstructor(exemplar));
  return $checkTypedArray(new species(length), length, exemplar);
}

// `room` is how many elements follow `offset`.
function typedArraySet(source, offset, room) {
  const object = $toObject(source);
  const length = $toLength(object.length);
  if (length > room) throw new RangeError("offset is out of bounds");
  for (let index = 0; index < length; index++) this[offset + index] = object[index];
}
