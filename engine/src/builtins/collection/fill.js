// How the constructors of collections use their argument.

// https://tc39.es/ecma262/#sec-add-entries-from-iterable
function collectionAddEntries(collection, iterable) {
  const set = collection.set;
  requireCallable(set);
  for (const entry of iterable) {
    if (!$isObject(entry)) throw new TypeError(`Iterator value ${$show(entry)} is not an entry object`);
    $call(set, collection, entry[0], entry[1]);
  }
  return collection;
}

function collectionAddValues(collection, iterable) {
  const add = collection.add;
  requireCallable(add);
  for (const value of iterable) $call(add, collection, value);
  return collection;
}

// A function stands in for one native only, whose name it takes in traces.
function mapFill(iterable) {
  return collectionAddEntries(this, iterable);
}

function weakMapFill(iterable) {
  return collectionAddEntries(this, iterable);
}

function setFill(iterable) {
  return collectionAddValues(this, iterable);
}

function weakSetFill(iterable) {
  return collectionAddValues(this, iterable);
}
